// Lists what is left for the user: each kernel that is left out, and then those of its obstacles
// that no earlier kernel has met.
#include "support/map.h"
#include "tools/extract/program.h"

#include <stdlib.h>
#include <string.h>

typedef ARRAY(Obstacle *) Obstacles;

static int in_source_order(const void *left, const void *right) {
  const Obstacle *first = *(Obstacle *const *)left;
  const Obstacle *second = *(Obstacle *const *)right;
  if (first->token != second->token) {
    return first->token < second->token ? -1 : 1;
  }
  return strcmp(first->message, second->message);
}

static Obstacles obstacles_of(const Kernel *kernel) {
  Obstacles obstacles = {0};
  Map seen = {0};
  Pieces waiting = {0};
  PUSH(waiting, kernel->piece);
  while (waiting.count > 0) {
    Piece *piece = POP(waiting);
    if (!piece->is_blocked || !map_add(&seen, piece)) {
      continue;
    }
    FOR_EACH (obstacle, piece->obstacles) {
      PUSH(obstacles, obstacle);
    }
    FOR_EACH (needed, piece->needs) {
      PUSH(waiting, *needed);
    }
  }
  if (obstacles.count > 1) {
    qsort((void *)obstacles.items, obstacles.count, sizeof(Obstacle *), in_source_order);
  }
  return obstacles;
}

static Location place_of(const Program *program, const Token *token) {
  return token ? location_at(&program->source, token->start) : NOWHERE;
}

static void report_left_out(const Program *program, const Kernel *kernel) {
  Obstacles obstacles = obstacles_of(kernel);
  Strings places = {0};
  FOR_EACH (obstacle, obstacles) {
    Location place = place_of(program, (*obstacle)->token);
    const char *text = format("%s:%u", place.file, place.line);
    if (!strings_contain(&places, text)) {
      PUSH(places, text);
    }
  }
  Location place = place_of(program, kernel->token);
  report_note((Location){.file = format("%s:%u", place.file, place.line)},
              "kernel '%s' is left out, because of %s", kernel->name, join(&places, ", "));
  FOR_EACH (obstacle, obstacles) {
    if (!(*obstacle)->is_reported) {
      report_note(place_of(program, (*obstacle)->token), "%s", (*obstacle)->message);
    }
    (*obstacle)->is_reported = true;
  }
}

bool report_outcome(const Program *program) {
  FOR_EACH (remark, program->remarks) {
    if (remark->piece->is_kept) {
      report_note(place_of(program, remark->token), "%s", remark->message);
    }
  }
  size_t left_out = 0;
  FOR_EACH (kernel, program->kernels) {
    if (kernel->piece->is_blocked) {
      report_left_out(program, kernel);
      left_out++;
    }
  }
  size_t count = program->kernels.count;
  if (left_out == count) {
    return report_error(NOWHERE, "no kernel could be converted");
  }
  if (left_out > 0 && program->options.kernels.count > 0) {
    return report_error(NOWHERE, "not every kernel that was asked for could be converted");
  }
  if (left_out > 0) {
    report_note(NOWHERE, "converted %zu of %zu kernels", count - left_out, count);
  }
  return true;
}
