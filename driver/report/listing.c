// Reads text with the marks of codegen/marks.h.
#include "driver/report/listing.h"

#include "codegen/codegen.h"
#include "codegen/marks.h"
#include "driver/print_module.h"
#include "support/escape.h"

#include <llvm-c/DebugInfo.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// A table's definition has all its elements.
enum { MAX_DEFINITION_BYTES = 400 };

static const char *without_indent(const char *line) {
  return line + strspn(line, " \t");
}

static bool is_noise(const char *line) {
  static const char *const DIRECTIVES[] = {".loc\t", ".file\t", ".cfi_", ".type\t", ".size\t"};
  static const char *const LABELS[] = {".Ltmp",   ".Lfunc_begin",   ".Lfunc_end",
                                       "$L__tmp", "$L__func_begin", "$L__func_end"};
  for (size_t i = 0; i < LENGTH(DIRECTIVES); i++) {
    if (starts_with(without_indent(line), DIRECTIVES[i])) {
      return true;
    }
  }
  for (size_t i = 0; i < LENGTH(LABELS); i++) {
    if (starts_with(line, LABELS[i])) {
      return true;
    }
  }
  return *without_indent(line) == '\0' || ends_with(line, "$local:");
}

static bool is_definition(const char *line) {
  line = without_indent(line);
  return (*line == '%' || *line == '@') && strstr(line, " = ");
}

// As in `define void @name(`, `.entry name(` and `name:`.
static bool is_heading(const char *line, const char *name) {
  const char *found = isspace((unsigned char)*line) ? NULL : strstr(line, name);
  for (; found && *found; found = strstr(found + 1, name)) {
    const char *next = found + strlen(name);
    next += *next == '"';
    if (*next == '(' || *next == ':') {
      return true;
    }
  }
  // IR spells some bytes of a name as escapes.
  return starts_with(line, "define ");
}

static const char *shorten(const char *line) {
  return strlen(line) > MAX_DEFINITION_BYTES ? format("%.*s ...", MAX_DEFINITION_BYTES, line)
                                             : line;
}

static Routine begin_routine(const char *name, const Strings *lines_before) {
  size_t heading = lines_before->count;
  for (size_t i = 0; i < lines_before->count; i++) {
    heading = is_heading(lines_before->items[i], name) ? i : heading;
  }
  Routine routine = {.name = name};
  for (size_t i = 0; i < lines_before->count; i++) {
    const char *line = lines_before->items[i];
    if (i >= heading) {
      PUSH(routine.rows, (Row){.text = line});
    } else if (is_definition(line)) {
      PUSH(routine.definitions, shorten(line));
    }
  }
  return routine;
}

static Listing read_marked(const Strings *lines) {
  Listing listing = {0};
  Strings outside = {0};
  bool is_inside = false;
  unsigned place = 0;
  FOR_EACH (line, *lines) {
    bool closes_routine = listing.count > 0 && outside.count == 0 && equal(*line, "}");
    if (starts_with(*line, FUNCTION_MARK)) {
      PUSH(listing, begin_routine(after_prefix(*line, FUNCTION_MARK), &outside));
      outside.count = 0;
      is_inside = true;
    } else if (starts_with(*line, LINE_MARK)) {
      place = (unsigned)strtoul(after_prefix(*line, LINE_MARK), NULL, 10);
    } else if (equal(*line, END_MARK)) {
      is_inside = false;
      place = 0;
    } else if (is_noise(*line)) {
      continue;
    } else if (is_inside || closes_routine) {
      PUSH(listing.items[listing.count - 1].rows, (Row){*line, place});
    } else {
      PUSH(outside, *line);
    }
  }
  return listing;
}

Listing list_assembly(Build *build) {
  Text assembly = {0};
  ask_for_marks(build->unit.module);
  codegen_print_assembly(build, &assembly);
  Strings lines = split(text_string(&assembly), '\n');
  return read_marked(&lines);
}

// They come last, each as in `, !range !7`. The nodes that they name are not on the page.
static const char *without_metadata(const char *line) {
  for (const char *comma = strstr(line, ", !"); comma; comma = strstr(comma + 1, ", !")) {
    if (!strpbrk(comma, "\")")) {
      return copy_string(line, (size_t)(comma - line));
    }
  }
  return line;
}

// LLVM lists them far to the right of a label, in an order that copying the module changes.
static const char *without_predecessors(const char *line) {
  const char *comment = strstr(line, " ; preds = ");
  while (comment && comment > line && comment[-1] == ' ') {
    comment--;
  }
  return comment ? copy_string(line, (size_t)(comment - line)) : line;
}

// The lines that continue a switch are further in, but for the last.
static bool starts_instruction(const char *line) {
  return starts_with(line, "  ") && line[2] != ' ' && line[2] != ']';
}

// A function's marks, in the order of its text.
static void add_marks(Strings *marks, LLVMValueRef function) {
  PUSH(*marks, format(FUNCTION_MARK "%s", name_of(function)));
  FOR_EACH_INSTRUCTION (instruction, function) {
    PUSH(*marks, format(LINE_MARK "%u", LLVMGetDebugLocLine(instruction)));
  }
}

Listing list_ir(const Unit *unit) {
  Strings marks = {0};
  FOR_EACH_FUNCTION (function, unit->module) {
    if (!LLVMIsDeclaration(function)) {
      add_marks(&marks, function);
    }
  }
  LLVMStripModuleDebugInfo(unit->module);
  Text text = {0};
  print_module(unit, &text);

  Strings plain = split(text_string(&text), '\n');
  Strings lines = {0};
  size_t next = 0;
  FOR_EACH (line, plain) {
    if (starts_with(*line, "define ") && next < marks.count) {
      PUSH_STRINGS(lines, *line, marks.items[next]);
      next++;
    } else if (starts_instruction(*line) && next < marks.count) {
      PUSH_STRINGS(lines, marks.items[next], without_metadata(*line));
      next++;
    } else if (equal(*line, "}")) {
      PUSH_STRINGS(lines, END_MARK, *line);
    } else if (**line == ' ') {
      PUSH(lines, without_metadata(*line));
    } else {
      PUSH_STRINGS(lines, LINE_MARK "0", without_predecessors(*line));
    }
  }
  return read_marked(&lines);
}

static const char *routine_as_json(const Routine *routine) {
  Strings texts = {0};
  Text places = {0};
  FOR_EACH (row, routine->rows) {
    PUSH(texts, row->text);
    text_print(&places, "%s%u", row == routine->rows.items ? "" : ",", row->place);
  }
  return format("{\"name\":%s,\"definitions\":%s,\"text\":%s,\"places\":[%s],\"isApproximate\":%s}",
                json_string(routine->name), json_string(join(&routine->definitions, "\n")),
                json_string(join(&texts, "\n")), text_string(&places),
                routine->is_approximate ? "true" : "false");
}

const char *listing_as_json(const Listing *listing) {
  Strings routines = {0};
  FOR_EACH (routine, *listing) {
    PUSH(routines, routine_as_json(routine));
  }
  return format("[%s]", join(&routines, ","));
}
