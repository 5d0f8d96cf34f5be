// Finds the kernels, and picks those that the user asked for.
#include "tools/extract/program.h"

static bool is_asked_for(const Program *program, const char *name) {
  return program->options.kernels.count == 0 || strings_contain(&program->options.kernels, name);
}

// The name of the kernel that a piece seems to define, or null.
static const Token *guess_kernel(const Piece *piece) {
  Ranges names = piece->body ? guess_names(piece) : (Ranges){0};
  for (const Token *token = piece->first; names.count > 0 && token < piece->body; token++) {
    if (is(token, "__global__")) {
      return names.items[names.count - 1].first;
    }
  }
  return NULL;
}

// Returns whether Clang found any there.
static bool add_parsed_kernels(Program *program, Piece *piece) {
  bool has_any = false;
  FOR_EACH (cursor, piece->declarations) {
    if (!clang_isCursorDefinition(*cursor) || !is_kernel(*cursor)) {
      continue;
    }
    has_any = true;
    const Token *token = written_at(&program->tokens, clang_getCursorLocation(*cursor));
    if (is_asked_for(program, name_of(*cursor))) {
      PUSH(program->kernels, (Kernel){name_of(*cursor), piece, token, *cursor});
    }
  }
  return has_any;
}

static bool has_kernel(const Program *program, const char *name) {
  FOR_EACH (kernel, program->kernels) {
    if (equal(kernel->name, name)) {
      return true;
    }
  }
  return false;
}

// No kernel goes without a word, whatever kept it from Clang.
static void add_unparsed_kernel(Program *program, Piece *piece) {
  const Token *name = guess_kernel(piece);
  if (!name || !is_asked_for(program, name->text)) {
    return;
  }
  if (!name->is_skipped) {
    PUSH(program->kernels, (Kernel){name->text, piece, name, clang_getNullCursor()});
  } else if (!piece->is_dead && !has_kernel(program, name->text)) {
    report_note(location_at(&program->source, name->start),
                "kernel '%s' is in a branch that is not taken; choose it with -D or -U",
                name->text);
  }
}

bool find_kernels(Program *program) {
  FOR_EACH (piece, program->pieces) {
    if (!add_parsed_kernels(program, *piece)) {
      add_unparsed_kernel(program, *piece);
    }
  }
  const char *input = program->options.input;
  FOR_EACH (name, program->options.kernels) {
    if (!has_kernel(program, *name)) {
      return report_error(NOWHERE, "'%s' has no kernel '%s'", input, *name);
    }
  }
  return program->kernels.count > 0 || report_error(NOWHERE, "'%s' has no kernel", input);
}
