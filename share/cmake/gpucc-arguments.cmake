# The arguments that gpucc gets from a target. They are known only when CMake generates the build,
# so each function gives text with generator expressions, which has one argument on each line.
# A list would not do: it cannot carry a definition with a semicolon into a command.

function(_gpucc_lines result option list)
  set(${result} "$<$<NOT:$<STREQUAL:${list},>>:${option}$<JOIN:${list},\n${option}>\n>" PARENT_SCOPE)
endfunction()

function(_gpucc_quote_for_expression result text)
  string(REPLACE ">" "$<ANGLE-R>" text "${text}")
  string(REPLACE "," "$<COMMA>" text "${text}")
  string(REPLACE ";" "$<SEMICOLON>" text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

function(_gpucc_quote_for_regex result text)
  string(REGEX REPLACE "[][^$.*+?|()\\]" "\\\\\\0" text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Two kinds of folder are left out. A library in /usr brings /usr/include, whose <stdint.h> is the
# host's. And a generated k.h must not take the place of one that k.c includes.
function(_gpucc_include_folders result target language)
  _gpucc_quote_for_regex(build_folder "${CMAKE_BINARY_DIR}")
  set(unwanted "^${build_folder}/(.*/)?gpucc-kernels/")
  foreach(folder IN LISTS CMAKE_${language}_IMPLICIT_INCLUDE_DIRECTORIES)
    _gpucc_quote_for_regex(folder "${folder}")
    string(APPEND unwanted "|^${folder}/?$")
  endforeach()
  _gpucc_quote_for_expression(unwanted "${unwanted}")
  set(${result} "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,EXCLUDE,${unwanted}>"
    PARENT_SCOPE)
endfunction()

# Of the host compiler's flags, kernels get the macros, such as NDEBUG, and the wish for -g.
function(_gpucc_shared_flags result flags)
  string(REGEX REPLACE "(^| )(-[DU]) +" "\\1\\2" flags "${flags}")
  separate_arguments(flags UNIX_COMMAND "${flags}")
  set(lines "")
  foreach(flag IN LISTS flags)
    if(flag MATCHES "^-[DU].|^-g[0-3]?$|^-ggdb$")
      _gpucc_quote_for_expression(flag "${flag}")
      string(APPEND lines "${flag}\n")
    endif()
  endforeach()
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()

function(_gpucc_target_arguments result target language)
  _gpucc_include_folders(folders ${target} ${language})
  _gpucc_lines(includes -I "${folders}")
  _gpucc_lines(definitions -D "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  _gpucc_shared_flags(flags "${CMAKE_${language}_FLAGS}")
  foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER "${configuration}" configuration)
    _gpucc_shared_flags(more "${CMAKE_${language}_FLAGS_${configuration}}")
    string(APPEND flags "$<$<CONFIG:${configuration}>:${more}>")
  endforeach()
  _gpucc_lines(options "" "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>,INCLUDE,^-[DU].>")
  set(${result} "${includes}${definitions}${flags}${options}" PARENT_SCOPE)
endfunction()

# To gpucc, `cpu` is the machine that it runs on. Here it is the one that the program is for.
function(_gpucc_device_arguments result targets)
  if(targets STREQUAL "")
    set(targets "${GPUCC_TARGETS}")
  endif()
  if(targets STREQUAL "")
    set(targets all)
  endif()
  if(CMAKE_CROSSCOMPILING AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    string(REGEX REPLACE "^arm64$" aarch64 processor "${CMAKE_SYSTEM_PROCESSOR}")
    string(REPLACE "," ";" targets "${targets}")
    list(TRANSFORM targets REPLACE "^cpu$" "cpu:${processor}-linux-gnu")
    list(TRANSFORM targets REPLACE "^all$" "all,cpu:${processor}-linux-gnu")
  endif()
  _gpucc_lines(lines --target= "$<1:${targets}>")
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()

# The user's own options come last, so that they win.
function(_gpucc_arguments result target language targets options)
  _gpucc_target_arguments(of_target ${target} ${language})
  _gpucc_device_arguments(of_devices "${targets}")
  separate_arguments(flags UNIX_COMMAND "${GPUCC_FLAGS}")
  _gpucc_quote_for_expression(flags "${flags}")
  _gpucc_lines(of_user "" "$<1:${options};${flags}>")
  set(${result} "${of_target}${of_devices}${of_user}" PARENT_SCOPE)
endfunction()
