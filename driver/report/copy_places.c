// Debug information is not meant to change what LLVM generates, but at times it does. Rows are
// matched as a program for differences matches lines, by Myers's greedy search for the fewest
// edits.
#include "driver/report/listing.h"

#include <string.h>

// The search takes room in the square of this. It then starts again from as far as it has come.
enum { MAX_EDITS = 256 };

// The rows that are still to be matched.
typedef struct {
  Row *rows;
  const Row *traced;
  long count, traced_count;
} Rest;

// For each number of edits, how many rows the best path has passed if so many of its edits have
// skipped one of them, and the others a traced row.
typedef long Progress[MAX_EDITS + 1][MAX_EDITS + 1];

static const char *after_number(const char *text) {
  return text + strspn(text, ".0123456789");
}

// One more register or label renumbers all that follow.
static bool are_alike(const char *left, const char *right) {
  for (;; left++, right++) {
    left = after_number(left);
    right = after_number(right);
    if (*left != *right || *left == '\0') {
      return *left == *right;
    }
  }
}

static long traced_position(long position, long edits, long skips) {
  return position - skips + (edits - skips);
}

static bool last_edit_skips_row(Progress progress, long edits, long skips) {
  return skips == edits ||
         (skips > 0 && progress[edits - 1][skips - 1] >= progress[edits - 1][skips]);
}

static long position_after_edit(Progress progress, long edits, long skips) {
  if (edits == 0) {
    return 0;
  }
  return last_edit_skips_row(progress, edits, skips) ? progress[edits - 1][skips - 1] + 1
                                                     : progress[edits - 1][skips];
}

static void extend_path(const Rest *rest, Progress progress, long edits, long skips) {
  long position = position_after_edit(progress, edits, skips);
  long other = traced_position(position, edits, skips);
  while (position < rest->count && other < rest->traced_count &&
         are_alike(rest->rows[position].text, rest->traced[other].text)) {
    position++;
    other++;
  }
  progress[edits][skips] = position;
}

// Copies the places along a path, and leaves the rows after it.
static void follow_path(Rest *rest, Progress progress, long edits, long skips) {
  long passed = progress[edits][skips];
  long traced_passed = traced_position(passed, edits, skips);
  for (; edits >= 0; edits--) {
    for (long i = position_after_edit(progress, edits, skips); i < progress[edits][skips]; i++) {
      rest->rows[i].place = rest->traced[traced_position(i, edits, skips)].place;
    }
    skips -= edits > 0 && last_edit_skips_row(progress, edits, skips);
  }
  bool is_done = passed >= rest->count || traced_passed >= rest->traced_count;
  *rest = is_done ? (Rest){0}
                  : (Rest){rest->rows + passed, rest->traced + traced_passed, rest->count - passed,
                           rest->traced_count - traced_passed};
}

static void match_some(Rest *rest) {
  static Progress progress;
  for (long edits = 0;; edits++) {
    long best = 0;
    for (long skips = 0; skips <= edits; skips++) {
      extend_path(rest, progress, edits, skips);
      // Of paths with as many edits, the one that has passed the most rows has the most matches.
      best = progress[edits][skips] - skips > progress[edits][best] - best ? skips : best;
    }
    long passed = progress[edits][best];
    if (edits == MAX_EDITS || passed >= rest->count ||
        traced_position(passed, edits, best) >= rest->traced_count) {
      follow_path(rest, progress, edits, best);
      return;
    }
  }
}

// A second build gives a library's types a suffix, because the first has taken their names.
static bool is_same_row(const char *left, const char *right) {
  bool names_type = strstr(left, "%struct.") || strstr(left, "%union.");
  return names_type ? are_alike(left, right) : equal(left, right);
}

static bool have_same_text(const Rows *left, const Rows *right) {
  bool is_same = left->count == right->count;
  for (size_t i = 0; is_same && i < left->count; i++) {
    is_same = is_same_row(left->items[i].text, right->items[i].text);
  }
  return is_same;
}

// It is nearly always where it is expected.
static Rows find_rows(const Listing *listing, const char *name, size_t expected) {
  for (size_t i = 0; i < listing->count; i++) {
    const Routine *routine = &listing->items[(expected + i) % listing->count];
    if (equal(routine->name, name)) {
      return routine->rows;
    }
  }
  return (Rows){0};
}

void copy_places(Listing *listing, const Listing *traced) {
  FOR_EACH (routine, *listing) {
    FOR_EACH (row, routine->rows) {
      row->place = 0;
    }
    Rows others = find_rows(traced, routine->name, (size_t)(routine - listing->items));
    routine->is_approximate = !have_same_text(&routine->rows, &others);
    Rest rest = {routine->rows.items, others.items, (long)routine->rows.count, (long)others.count};
    while (rest.count > 0 && rest.traced_count > 0) {
      match_some(&rest);
    }
  }
}
