// Numbers the places that a module's instructions come from.
#include "driver/report/places.h"

#include "driver/report/report.h"
#include "support/escape.h"
#include "support/file.h"
#include "support/map.h"

#include <llvm-c/DebugInfo.h>

#include <string.h>

// Items of JSON, each of them once. Number 0 is none.
typedef struct {
  Strings items;
  Map numbers; // by LLVM's one copy of each string
} Table;

typedef struct {
  const Compilation *compilation;
  Table files, places;
  Map known; // the numbers of LLVM's files and locations
} Numbering;

static unsigned number_item(Table *table, const char *item) {
  LLVMMetadataRef key = LLVMMDStringInContext2(llvm_context(), item, strlen(item));
  if (!map_has(&table->numbers, key)) {
    map_set(&table->numbers, key, table->items.count);
    PUSH(table->items, item);
  }
  return (unsigned)map_get(&table->numbers, key);
}

static unsigned number_file(Numbering *numbering, LLVMMetadataRef file) {
  if (!file) {
    return 0;
  }
  if (map_add(&numbering->known, file)) {
    unsigned length = 0;
    const char *name = LLVMDIFileGetFilename(file, &length);
    name = copy_string(name, length);
    const char *item = json_string(name_on_page(numbering->compilation, name));
    map_set(&numbering->known, file,
            is_installed_header(name) ? 0 : number_item(&numbering->files, item));
  }
  return (unsigned)map_get(&numbering->known, file);
}

// The code that a back end puts round a kernel has the kernel's first line, and no column.
static bool is_generated(LLVMMetadataRef location) {
  LLVMMetadataRef scope = LLVMDILocationGetScope(location);
  return LLVMDILocationGetColumn(location) == 0 &&
         LLVMGetMetadataKind(scope) == LLVMDISubprogramMetadataKind &&
         LLVMDISubprogramGetLine(scope) == LLVMDILocationGetLine(location);
}

// Line 0 is LLVM's for what several lines share.
static unsigned number_place(Numbering *numbering, LLVMMetadataRef location) {
  if (!location) {
    return 0;
  }
  if (map_add(&numbering->known, location)) {
    LLVMMetadataRef call = LLVMDILocationGetInlinedAt(location);
    unsigned place = number_place(numbering, call);
    unsigned file = number_file(numbering, LLVMDIScopeGetFile(LLVMDILocationGetScope(location)));
    unsigned line = LLVMDILocationGetLine(location);
    if (file > 0 && line > 0) {
      unsigned caller = call && is_generated(call) ? 0 : place;
      place = number_item(&numbering->places, format("[%u,%u,%u]", file, line, caller));
    }
    map_set(&numbering->known, location, place);
  }
  return (unsigned)map_get(&numbering->known, location);
}

// 0 unless all that have a place have the same.
static uint64_t place_of_users(const Map *lines, LLVMValueRef instruction) {
  uint64_t common = 0;
  FOR_EACH_USE (use, instruction) {
    uint64_t place = map_get(lines, LLVMGetUser(use));
    if (place > 0 && common > 0 && place != common) {
      return 0;
    }
    common = place > 0 ? place : common;
  }
  return common;
}

// What has been hoisted, as `threadIdx.x` is, has lost its line. It gets that of the code it
// serves.
static void number_function(Numbering *numbering, LLVMValueRef function, Map *lines) {
  Values unplaced = {0};
  FOR_EACH_INSTRUCTION (instruction, function) {
    unsigned place = number_place(numbering, LLVMInstructionGetDebugLoc(instruction));
    map_set(lines, instruction, place);
    if (place == 0) {
      PUSH(unplaced, instruction);
    }
  }
  while (unplaced.count > 0) {
    LLVMValueRef instruction = POP(unplaced);
    map_set(lines, instruction, place_of_users(lines, instruction));
  }
}

// A unit that asks for no debug information in the output keeps the code generator from making any.
static void set_lines(LLVMModuleRef module, const Map *lines) {
  LLVMStripModuleDebugInfo(module);
  LLVMDIBuilderRef builder = LLVMCreateDIBuilder(module);
  static const char NAME[] = "places";
  LLVMMetadataRef file = LLVMDIBuilderCreateFile(builder, NAME, sizeof NAME - 1, "", 0);
  LLVMDIBuilderCreateCompileUnit(builder, LLVMDWARFSourceLanguageC11, file, "", 0, true, "", 0, 0,
                                 "", 0, LLVMDWARFEmissionNone, 0, false, false, "", 0, "", 0);
  LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero);
  FOR_EACH_FUNCTION (function, module) {
    if (LLVMIsDeclaration(function)) {
      continue;
    }
    LLVMMetadataRef scope = LLVMDIBuilderCreateFunction(builder, file, "", 0, "", 0, file, 0, type,
                                                        true, true, 0, LLVMDIFlagZero, true);
    LLVMSetSubprogram(function, scope);
    FOR_EACH_INSTRUCTION (instruction, function) {
      unsigned line = (unsigned)map_get(lines, instruction);
      LLVMInstructionSetDebugLoc(
          instruction, LLVMDIBuilderCreateDebugLocation(llvm_context(), line, 0, scope, NULL));
    }
  }
  LLVMDIBuilderFinalize(builder);
  LLVMDisposeDIBuilder(builder);
}

const char *number_places(const Compilation *compilation, LLVMModuleRef module) {
  Numbering numbering = {.compilation = compilation};
  number_item(&numbering.files, "null");
  number_item(&numbering.places, "null");
  Map lines = {0};
  FOR_EACH_FUNCTION (function, module) {
    number_function(&numbering, function, &lines);
  }
  set_lines(module, &lines);
  return format("\"files\":[%s],\"places\":[%s]", join(&numbering.files.items, ","),
                join(&numbering.places.items, ","));
}
