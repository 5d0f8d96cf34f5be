// The order of the rewrites.
#include "tools/extract/rewrite.h"

static void rewrite_directive(Piece *piece) {
  Token *name = piece->first->next;
  if (is_own_include(piece)) {
    name->text = "error this branch needs gpucc-extract to read";
  } else if (IS_ANY(name, "define", "undef") && is(name->next, "NDEBUG") &&
             word_of("assert")->is_mentioned) {
    // The includes are gathered at the top, ahead of this.
    piece->last->after = "\n#include <assert.h>";
  }
}

// Each edit goes around the earlier ones, so inner expressions come first.
static void rewrite_piece(Program *program, Piece *piece) {
  rewrite_casts(piece);
  rewrite_library(piece);
  FOR_EACH (node, piece->nodes) {
    if (!is_dropped_member(*node)) {
      rewrite_name(*node);
      rewrite_reference(*node);
      rewrite_call(program, *node);
      rewrite_declaration(*node);
      rewrite_value(program, *node);
    }
  }
  rewrite_skipped_names(piece);
  rewrite_keywords(piece);
  FOR_EACH (node, piece->nodes) {
    remove_default_argument(program, *node);
  }
  if (piece->first->in_directive) {
    rewrite_directive(piece);
  }
}

void rewrite_program(Program *program) {
  FOR_EACH (piece, program->reached) {
    if (!(*piece)->is_blocked) {
      rewrite_piece(program, *piece);
    }
  }
  FOR_EACH (kernel, program->kernels) {
    if (!kernel->piece->is_blocked && !equal(c_name(kernel->cursor), kernel->name)) {
      PUSH(program->remarks,
           (Remark){kernel->piece, kernel->token,
                    format("this kernel's name is now '%s'", c_name(kernel->cursor))});
    }
  }
}
