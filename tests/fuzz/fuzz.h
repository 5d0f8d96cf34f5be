// What the fuzzers share.
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// libFuzzer calls this for each input.
int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size);

// libFuzzer keeps the input, and prints the stack.
#define REQUIRE(condition)                                                                         \
  ((condition) ? (void)0 : (fputs("false: " #condition "\n", stderr), abort()))

// A copy for the caller to free, with no room after it for a reader to stray into.
void *exact_copy(const void *bytes, size_t size);

// Such a copy, in which fat binaries have right checksums. Few mutations would get past one.
void *sealed_copy(const uint8_t *input, size_t size);

#endif
