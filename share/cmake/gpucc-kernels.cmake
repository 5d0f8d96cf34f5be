# gpucc_add_kernels(TARGET SOURCES FILE... [TARGETS TARGET...] [OPTIONS OPTION...]
#                   [HEADER NAME] [DEPENDS FILE-OR-TARGET...])
#
# One call is one run of gpucc. Its files are in gpucc-kernels/TARGET of the caller's build folder.

function(gpucc_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" HEADER "SOURCES;TARGETS;OPTIONS;DEPENDS")
  _gpucc_check_call("${target}")
  _gpucc_locate_sources(sources headers "${given_SOURCES}")
  if(DEFINED given_HEADER)
    set(headers "${given_HEADER}")
  else()
    _gpucc_refuse_to_hide_headers("${sources}")
  endif()
  _gpucc_claim_headers(${target} "${headers}")
  _gpucc_host_language(language)

  # No other call on this target has the same first header, so that names this one.
  list(GET headers 0 first)
  string(REGEX REPLACE "\\.h$" "" stem "${first}")
  string(MAKE_C_IDENTIFIER "${stem}" name)
  string(SHA1 hash "${first}")
  string(SUBSTRING "${hash}" 0 6 hash)
  set(name "${target}_${name}_${hash}")

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/gpucc-kernels/${target}")
  get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_configurations)
    string(APPEND folder "/$<CONFIG>")
  endif()
  list(TRANSFORM headers PREPEND "${folder}/")

  _gpucc_arguments(arguments ${target} ${language} "${given_TARGETS}" "${given_OPTIONS}")
  file(GENERATE OUTPUT "${folder}/${stem}.arguments" CONTENT "${arguments}"
    CONDITION "$<COMPILE_LANGUAGE:${language}>" TARGET ${target})
  _gpucc_add_command(output ${target} "${folder}/${stem}" "${sources}" "${headers}"
    "${given_DEPENDS}")
  _gpucc_forget_old_dependencies(${target} ${name} "${output}")
  _gpucc_notice_missing_headers(${target} ${name} "${output}" "${headers}")
  _gpucc_attach_output(${target} ${language} "${output}")
  _gpucc_publish(${target} "${folder}" "${headers}")
  # The target may yet get libraries and file sets.
  cmake_language(EVAL CODE
    "cmake_language(DEFER CALL _gpucc_order ${target} ${name} [==[${output}]==])")
  if(CMAKE_EXPORT_COMPILE_COMMANDS)
    _gpucc_tell_editors(${target} ${name} ${language} "${sources}" "${given_OPTIONS}")
  endif()
endfunction()

# ---- The call's arguments ----

function(_gpucc_check_call target)
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "gpucc_add_kernels: '${target}' is not a target. Create it first, with "
      "add_executable or add_library.")
  endif()
  get_target_property(type ${target} TYPE)
  get_target_property(is_imported ${target} IMPORTED)
  get_target_property(is_alias ${target} ALIASED_TARGET)
  if(is_imported OR is_alias OR type MATCHES "INTERFACE|UTILITY")
    message(FATAL_ERROR "gpucc_add_kernels: '${target}' is an imported, alias, interface or "
      "custom target, which cannot hold code.")
  endif()
  if(DEFINED given_UNPARSED_ARGUMENTS)
    list(GET given_UNPARSED_ARGUMENTS 0 word)
    message(FATAL_ERROR "gpucc_add_kernels: '${word}' is not expected. The keywords are SOURCES, "
      "TARGETS, OPTIONS, HEADER and DEPENDS.")
  endif()
  if("${given_SOURCES}" STREQUAL "")
    message(FATAL_ERROR "gpucc_add_kernels: SOURCES must name a kernel file.")
  endif()
  if("${given_SOURCES};${given_HEADER}" MATCHES "\\$<")
    message(FATAL_ERROR "gpucc_add_kernels: SOURCES and HEADER cannot have generator expressions.")
  endif()
  if(IS_ABSOLUTE "${given_HEADER}" OR "/${given_HEADER}" MATCHES "/\\.\\./")
    message(FATAL_ERROR "gpucc_add_kernels: HEADER is a name to include, such as lib/kernels.h, "
      "and not '${given_HEADER}'.")
  endif()
  if(NOT TARGET gpucc::gpucc)
    message(FATAL_ERROR "gpucc_add_kernels: only gpucc's runtime was found. The compiler runs on "
      "Linux: put it in PATH, or name it in GPUCC_EXECUTABLE. Elsewhere, compile the file that "
      "`gpucc --emit=c` writes, and link gpucc::runtime.")
  endif()
endfunction()

function(_gpucc_host_language result)
  if(CMAKE_C_COMPILER_LOADED)
    set(${result} C PARENT_SCOPE)
  elseif(CMAKE_CXX_COMPILER_LOADED)
    set(${result} CXX PARENT_SCOPE)
  else()
    message(FATAL_ERROR "gpucc_add_kernels: the project must enable the language C or CXX.")
  endif()
endfunction()

# A header's name has the source's folders, so that a/k.c and b/k.c can be told apart.
function(_gpucc_locate_sources paths_result headers_result sources)
  set(paths "")
  set(headers "")
  foreach(source IN LISTS sources)
    # As elsewhere in CMake, a relative name may be that of a generated file.
    cmake_path(ABSOLUTE_PATH source NORMALIZE OUTPUT_VARIABLE path)
    if(NOT EXISTS "${path}")
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE
        OUTPUT_VARIABLE path)
    endif()
    cmake_path(IS_PREFIX CMAKE_CURRENT_BINARY_DIR "${path}" is_generated)
    if(is_generated)
      file(RELATIVE_PATH header "${CMAKE_CURRENT_BINARY_DIR}" "${path}")
    else()
      file(RELATIVE_PATH header "${CMAKE_CURRENT_SOURCE_DIR}" "${path}")
    endif()
    string(REGEX REPLACE "^(\\.\\./)+" "" header "${header}")
    string(REGEX REPLACE "\\.[^./]*$" "" header "${header}")
    list(APPEND paths "${path}")
    list(APPEND headers "${header}.h")
  endforeach()
  set(${paths_result} "${paths}" PARENT_SCOPE)
  set(${headers_result} "${headers}" PARENT_SCOPE)
endfunction()

function(_gpucc_refuse_to_hide_headers sources)
  foreach(path IN LISTS sources)
    cmake_path(REPLACE_EXTENSION path LAST_ONLY .h)
    if(EXISTS "${path}")
      file(READ "${path}" start LIMIT 40)
      if(NOT start MATCHES "Generated by gpucc")
        message(FATAL_ERROR "gpucc_add_kernels: the launchers' header would have the name of your "
          "'${path}'. Choose another name with HEADER.")
      endif()
    endif()
  endforeach()
endfunction()

function(_gpucc_claim_headers target headers)
  foreach(header IN LISTS headers)
    get_property(claimed TARGET ${target} PROPERTY _GPUCC_HEADER_NAMES)
    if(header IN_LIST claimed)
      message(FATAL_ERROR "gpucc_add_kernels: '${target}' would have two headers called "
        "'${header}'. Choose another name with HEADER.")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY _GPUCC_HEADER_NAMES "${header}")
  endforeach()
endfunction()

# ---- The build ----

function(_gpucc_add_command result target stem sources headers dependencies)
  # gpucc's object is for the machine that it runs on, and an object library has only the objects
  # that CMake compiles.
  get_target_property(type ${target} TYPE)
  if(CMAKE_CROSSCOMPILING OR type STREQUAL "OBJECT_LIBRARY")
    set(kind c)
    set(output "${stem}.gpucc.c")
  else()
    set(kind obj)
    set(output "${stem}.o")
  endif()
  list(TRANSFORM headers PREPEND --header= OUTPUT_VARIABLE header_options)
  list(TRANSFORM headers REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
  list(TRANSFORM sources REPLACE "^.*/" "" OUTPUT_VARIABLE names)
  list(JOIN names ", " names)
  # The headers are by-products, because the Makefile generators would touch a second output.
  # sed quotes each line, which makes a response file.
  add_custom_command(OUTPUT "${output}" BYPRODUCTS ${headers} "${stem}.rsp"
    COMMAND "${CMAKE_COMMAND}" -E make_directory ${folders}
    COMMAND sed [=[s/[\\"'[:space:]]/\\&/g]=] "${stem}.arguments" > "${stem}.rsp"
    COMMAND gpucc::gpucc "@${stem}.rsp" --emit=${kind} ${sources} -o "${output}" ${header_options}
      -MD -MF "${stem}.d"
    DEPENDS ${sources} "${stem}.arguments" gpucc::gpucc ${dependencies}
    DEPFILE "${stem}.d"
    COMMENT "Compiling the kernels of ${names} for ${target}"
    VERBATIM)
  set(${result} "${output}" PARENT_SCOPE)
endfunction()

# The Makefile generators add a new depfile's entries to the old ones, so a header that is gone would
# make every later build compile the kernels. Without their record, they read the depfiles afresh.
function(_gpucc_forget_old_dependencies target name output)
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    get_target_property(directory ${target} BINARY_DIR)
    add_custom_command(OUTPUT "${output}" APPEND COMMAND "${CMAKE_COMMAND}" -E rm -f
      "${directory}/CMakeFiles/${target}.dir/compiler_depend.internal"
      "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.dir/compiler_depend.internal")
  endif()
endfunction()

# The Makefile generators do not look at by-products.
function(_gpucc_notice_missing_headers target name output headers)
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    add_custom_target(${name}_headers
      COMMAND ls ${headers} > /dev/null 2>&1 || "${CMAKE_COMMAND}" -E rm -f "${output}" VERBATIM)
    add_dependencies(${target} ${name}_headers)
  endif()
endfunction()

# The language gives a linker to a target that has no other source.
function(_gpucc_attach_output target language output)
  target_sources(${target} PRIVATE "${output}")
  set(files "${output}")
  if(output MATCHES "\\$<CONFIG>")
    set(files "")
    foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES)
      string(REPLACE "$<CONFIG>" "${configuration}" file "${output}")
      list(APPEND files "${file}")
    endforeach()
  endif()
  set_source_files_properties(${files} TARGET_DIRECTORY ${target} PROPERTIES GENERATED TRUE
    LANGUAGE ${language} SKIP_UNITY_BUILD_INCLUSION TRUE COMPILE_OPTIONS -fvisibility=default)
  if(output MATCHES "\\.o$")
    set_source_files_properties(${files} TARGET_DIRECTORY ${target} PROPERTIES EXTERNAL_OBJECT TRUE)
  endif()
endfunction()

# target_link_libraries would forbid the user one of its two signatures.
function(_gpucc_publish target folder headers)
  list(TRANSFORM headers REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
  list(PREPEND folders "${folder}")
  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  endforeach()
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES gpucc::runtime)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES gpucc::runtime)
  set_property(TARGET ${target} APPEND PROPERTY GPUCC_HEADERS ${headers})
endfunction()

# CMake runs a target's commands after its dependencies, and before it compiles the target or its
# users. In two cases the command needs a target of its own for that: CMake does not see it from
# another directory, and under policy CMP0154 the users of a target with file sets do not wait.
function(_gpucc_order target name output)
  get_target_property(directory ${target} BINARY_DIR)
  get_property(own_sets TARGET ${target} PROPERTY HEADER_SETS)
  get_property(interface_sets TARGET ${target} PROPERTY INTERFACE_HEADER_SETS)
  get_property(module_sets TARGET ${target} PROPERTY CXX_MODULE_SETS)
  if(directory STREQUAL CMAKE_CURRENT_BINARY_DIR
      AND "${own_sets}${interface_sets}${module_sets}" STREQUAL "")
    return()
  endif()
  add_custom_target(${name} DEPENDS "${output}")
  get_property(libraries TARGET ${target} PROPERTY LINK_LIBRARIES)
  get_property(others TARGET ${target} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
  foreach(dependency IN LISTS libraries others)
    if(TARGET "${dependency}")
      add_dependencies(${name} ${dependency})
    endif()
  endforeach()
  add_dependencies(${target} ${name})
endfunction()

# ---- Editors ----

# Only what CMake compiles gets into compile_commands.json, so the kernel files form a library that
# is never built. Its flags are Clang's.
function(_gpucc_tell_editors target name language sources options)
  get_target_property(compiler gpucc::gpucc IMPORTED_LOCATION)
  file(REAL_PATH "${compiler}" compiler)
  cmake_path(SET settings NORMALIZE "${compiler}/../../share/gpucc/clang.cfg")
  _gpucc_include_folders(folders ${target} ${language})
  set(library ${name}_for_editors)
  add_library(${library} OBJECT EXCLUDE_FROM_ALL ${sources})
  set_source_files_properties(${sources} PROPERTIES LANGUAGE ${language})
  set_target_properties(${library} PROPERTIES
    INCLUDE_DIRECTORIES "${folders}"
    COMPILE_DEFINITIONS "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  foreach(property UNITY_BUILD ${language}_STANDARD ${language}_EXTENSIONS)
    set_property(TARGET ${library} PROPERTY ${property})
  endforeach()
  # The host's flags may name a language and a standard, which would win over those of the file.
  set(all_options "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>;${options}")
  target_compile_options(${library} PRIVATE "--config=${settings}" -xc -std=gnu23
    "$<FILTER:$<1:${all_options}>,INCLUDE,^-[DUI].>")
endfunction()
