// What the runner and a test's kernel tell each other. The kernel is
//   test_NAME(Plan *plan, Result *results, void *memory, unsigned launch, unsigned zero)
// and is first launched with a plan to fill in, and then as the plan says, with none.
#ifndef TESTS_CONFORMANCE_PROTOCOL_H
#define TESTS_CONFORMANCE_PROTOCOL_H

enum { MEMORY_BYTES = 1 << 18 };

// A count that is left 0 means 1.
typedef struct {
  unsigned blocks, blocks_y, blocks_z;
  unsigned threads, threads_y, threads_z;
  unsigned shared_bytes;
  unsigned launches;
  char prints[128]; // all that the test writes to standard output
  unsigned copies;  // see copies.h; no test sets it
} Plan;

// Each thread has its own, so that a check brings no atomic or wait into the code under test.
typedef struct {
  unsigned checks;
  unsigned line;      // of the first check that failed, or 0
  unsigned is_real;   // whether the values are the bits of doubles
  unsigned may_flush; // whether the thread met a subnormal float before any check failed
  unsigned long long got, wanted;
} Result;

#endif
