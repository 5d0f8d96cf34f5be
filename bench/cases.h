// How each benchmark kernel is launched, and on what data.
#ifndef BENCH_CASES_H
#define BENCH_CASES_H

#include <gpucc/runtime.h>

#include <stdbool.h>

enum { MAX_ARGUMENTS = 12, MAX_CASES = 64 };

typedef enum {
  LARGE,  // fills an H100, and the streaming kernels' data is several times its cache
  MIDDLE, // up to about a million threads
  SMALL,  // up to some tens of thousands of threads, for a few microseconds
  SIZE_COUNT,
} Size;

typedef enum {
  END_OF_ARGUMENTS,
  AN_INT,
  A_FLOAT,
  A_DOUBLE,
  A_STRUCT,
  FLOATS,  // random, in [0, 1)
  DOUBLES, // likewise
  BYTES,   // random, in [0, value)
  INTS,    // likewise
  OFFSETS, // ascending from 0, by random steps in [0, value)
} Content;

// An output starts random too, so that a missing store shows.
typedef enum { BY_VALUE = 0, INPUT = 1, OUTPUT = 2, UPDATED = INPUT | OUTPUT } Use;

typedef struct {
  Content content;
  Use use;
  double value;
  size_t count;        // of a buffer's elements, or of a struct's bytes
  const void *members; // of a struct
} Argument;

typedef struct {
  const char *kernel;
  gpucc_config config;
  Argument arguments[MAX_ARGUMENTS];
  bool is_tuned;
  bool is_elementwise;    // it reads each input and writes each output once, in order
  bool has_float_atomics; // so its bits depend on scheduling
  double tolerance;       // on the outputs' relative difference, where the usual one is too tight
} Case;

// Fills `cases` and returns their number.
size_t list_cases(Size size, Case cases[MAX_CASES]);

// For writing cases. The arguments:
#define INT(number) {AN_INT, .value = (number)}
#define FLOAT(number) {A_FLOAT, .value = (number)}
#define DOUBLE(number) {A_DOUBLE, .value = (number)}
#define STRUCT(variable) {A_STRUCT, .count = sizeof(variable), .members = &(variable)}
#define BUFFER(content, use, length, bound) {content, use, bound, (size_t)(length), NULL}
#define IN(content, length) BUFFER(content, INPUT, length, 256)
#define BOUNDED(content, length, bound) BUFFER(content, INPUT, length, bound)
#define OUT(content, length) BUFFER(content, OUTPUT, length, 256)
#define IN_OUT(content, length) BUFFER(content, UPDATED, length, 256)
// The members that every case has:
#define CASE(name, launch, ...) .kernel = #name, .config = (launch), .arguments = {__VA_ARGS__}

#endif
