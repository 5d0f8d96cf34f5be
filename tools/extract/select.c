// Decides which tokens are written: those of the pieces in use, and the comments that go with them.
#include "tools/extract/program.h"

static void keep_with_dependencies(Piece *start) {
  Pieces waiting = {0};
  PUSH(waiting, start);
  while (waiting.count > 0) {
    Piece *piece = POP(waiting);
    if (piece->is_kept || piece->is_blocked) {
      continue;
    }
    piece->is_kept = true;
    FOR_EACH (other, piece->needs) {
      PUSH(waiting, *other);
    }
    FOR_EACH (other, piece->wants) {
      PUSH(waiting, *other);
    }
  }
}

static bool is_comment(const Token *token) {
  return token->kind == CXToken_Comment;
}

// The comments above it in its file, inside it, and at the end of its last line.
static void keep_tokens(const Piece *piece, const Source *source) {
  size_t file_start = segment_at(source, piece->first->start)->offset;
  Token *first = piece->first;
  while (is_comment(first - 1) && first[-1].start >= file_start) {
    first--;
  }
  while (first < piece->first && !first->starts_line) {
    first++;
  }
  Token *last = piece->last;
  while (is_comment(last + 1) && !last[1].starts_line) {
    last++;
  }
  for (Token *token = first; token <= last; token++) {
    token->is_kept |= is_comment(token) || token->piece == piece;
  }
}

static bool contributes(const Program *program, const char *file) {
  FOR_EACH (piece, program->reached) {
    if ((*piece)->is_kept &&
        equal(segment_at(&program->source, (*piece)->first->start)->origin.file, file)) {
      return true;
    }
  }
  return false;
}

// They name the authors and the licence.
static void keep_opening_comments(const Program *program) {
  const Segment *next = program->source.segments.items;
  const Segment *end = next + program->source.segments.count;
  bool is_opening_file = false;
  FOR_EACH (token, program->tokens) {
    for (; next < end && next->offset <= token->start; next++) {
      is_opening_file = next->opens_file && contributes(program, next->origin.file);
    }
    is_opening_file &= is_comment(token);
    token->is_kept |= is_opening_file;
  }
}

void select_tokens(Program *program) {
  FOR_EACH (token, program->tokens) {
    token->is_kept = false;
  }
  FOR_EACH (piece, program->reached) {
    (*piece)->is_kept = false;
  }
  FOR_EACH (kernel, program->kernels) {
    keep_with_dependencies(kernel->piece);
  }
  FOR_EACH (root, program->roots) {
    keep_with_dependencies(*root);
  }
  FOR_EACH (piece, program->reached) {
    if ((*piece)->is_kept) {
      keep_tokens(*piece, &program->source);
    }
  }
  keep_opening_comments(program);
}
