// Two of glibc's names, for the files that gpucc-info also needs on macOS.
#ifndef SUPPORT_GLIBC_H
#define SUPPORT_GLIBC_H

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __APPLE__
#define program_invocation_short_name getprogname()

#define TEMP_FAILURE_RETRY(call)                                                                   \
  ({                                                                                               \
    long outcome = 0;                                                                              \
    while ((outcome = (call)) == -1 && errno == EINTR) {                                           \
    }                                                                                              \
    outcome;                                                                                       \
  })
#endif

#endif
