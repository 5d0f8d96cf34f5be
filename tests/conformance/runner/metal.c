// Judges the outcome of a test on Metal, by the mark at the end of its name.
#include "tests/conformance/runner/metal.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *mark;
  gpucc_status refusal;
  const char *reason;
} Lack;

#define TOO_MUCH_SHARED "refused, as Metal has 32 KiB of shared memory"

static const Lack LACKS[] = {
    {"_with_doubles", GPUCC_ERROR_NO_IMAGE, "refused, as Metal has no double"},
    {"_with_wide_atomics", GPUCC_ERROR_NO_IMAGE, "refused, as Metal has no 64-bit atomics"},
    {"_with_large_shared", GPUCC_ERROR_NO_IMAGE, TOO_MUCH_SHARED},
    {"_with_large_launch", GPUCC_ERROR_LAUNCH_SIZE, TOO_MUCH_SHARED},
};

static const Lack *lack_of(const char *test) {
  for (size_t i = 0; i < sizeof LACKS / sizeof *LACKS; i++) {
    const char *mark = strstr(test, LACKS[i].mark);
    if (mark && strcmp(mark, LACKS[i].mark) == 0) {
      return &LACKS[i];
    }
  }
  return NULL;
}

Verdict verdict_on_metal(const char *test, Outcome outcome) {
  const Lack *lack = lack_of(test);
  if (lack && outcome.launch_status == lack->refusal) {
    return (Verdict){VERDICT_SKIP, lack->reason};
  }
  if (lack) {
    return (Verdict){VERDICT_FAIL,
                     outcome.launch_status != GPUCC_OK
                         ? outcome.failure
                         : "it was not refused, though its name says that it must be"};
  }
  if (outcome.may_have_flushed && !getenv("GPUCC_TESTS_SUBNORMALS")) {
    return (Verdict){VERDICT_XFAIL, outcome.failure};
  }
  return (Verdict){outcome.failure ? VERDICT_FAIL : VERDICT_PASS, outcome.failure};
}
