// The stack of activities. Each moment is charged to the innermost one.
#include "support/activity.h"

#include "support/timing.h"

// Deeper ones count as the one around them.
enum { MAX_DEPTH = 8 };

static const char *_Atomic names[MAX_DEPTH];
static _Atomic size_t count;

const char *activity_at(size_t depth) {
  return depth < count && depth < MAX_DEPTH ? names[depth] : NULL;
}

const char *innermost_activity(void) {
  return activity_at((count < MAX_DEPTH ? count : MAX_DEPTH) - 1);
}

static void charge(void) {
  charge_time(activity_at(0), count > 1 ? innermost_activity() : NULL);
}

void begin_activity(const char *name) {
  charge();
  if (count < MAX_DEPTH) {
    names[count] = name;
  }
  count++;
}

void end_activity(void) {
  charge();
  count--;
}
