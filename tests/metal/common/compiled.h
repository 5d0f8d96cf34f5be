// What the translator makes of a module, and the executor loads: a shared object for this machine.
//
// Its pointers keep the values that the kernel gave them, and each access asks the executor for the
// memory behind one. Each place where threads wait has a rank, in an order in which a loop is
// contiguous and all other edges lead forwards. The lanes of a SIMD group that wait at the lowest
// rank go on first, which makes them reconverge as on a GPU.
#ifndef TESTS_METAL_COMMON_COMPILED_H
#define TESTS_METAL_COMMON_COMPILED_H

#include "tests/metal/common/container.h"

#define DESCRIPTION_SYMBOL "compiled_description" // a Description
#define TABLES_SYMBOL "compiled_tables"           // a Table for each constant
#define SERVICES_SYMBOL "compiled_services" // SERVICE_COUNT functions, which the executor sets
#define ENTRY_SYMBOL "compiled_entry"       // an Entry

typedef enum { SPACE_THREAD, SPACE_DEVICE, SPACE_CONSTANT, SPACE_THREADGROUP } Space;

typedef enum {
  PARAMETER_BUFFER,
  THREAD_POSITION_IN_THREADGROUP,
  THREADGROUP_POSITION_IN_GRID,
  THREADS_PER_THREADGROUP,
  THREADGROUPS_PER_GRID,
  THREAD_POSITION_IN_GRID,
  THREADS_PER_GRID,
  THREAD_INDEX_IN_THREADGROUP,
  THREAD_INDEX_IN_SIMDGROUP,
  SIMDGROUP_INDEX_IN_THREADGROUP,
  SIMDGROUPS_PER_THREADGROUP,
  THREADS_PER_SIMDGROUP,
  PARAMETER_KIND_COUNT,
} ParameterKind;

typedef struct {
  ParameterKind kind;
  // The rest is for buffers.
  Space space;
  unsigned slot, least_bytes, alignment;
  bool is_written;
} Parameter;

typedef struct {
  uint64_t address, size;
} Table;

enum {
  MAX_PARAMETERS = 2 * EXECUTOR_SLOTS + PARAMETER_KIND_COUNT,
  MAX_THREADGROUP_VARIABLES = 512,
  // Each variable, and then each slot, has a window of addresses to itself, so that an overrun
  // reaches no other.
  THREADGROUP_WINDOW_BYTES = 4 * EXECUTOR_THREADGROUP_BYTES,
  FIRST_THREADGROUP_WINDOW = 1 << 24,
};

// As aligned as was asked, and no more.
static inline uint64_t threadgroup_address(unsigned window, unsigned alignment) {
  return FIRST_THREADGROUP_WINDOW + (uint64_t)window * THREADGROUP_WINDOW_BYTES + alignment;
}

typedef struct {
  Version air, language;
  unsigned max_threads, threadgroup_bytes;
  uint64_t stack_bytes;
  unsigned parameter_count, variable_count, table_count;
  Parameter parameters[MAX_PARAMETERS];
  Table variables[MAX_THREADGROUP_VARIABLES];
} Description;

// An address, or up to three coordinates.
typedef struct {
  uint64_t parts[3];
} Argument;

typedef void Entry(const Argument *arguments);

// executor/services.c has their types and contracts.
typedef enum {
  SERVICE_READ,
  SERVICE_WRITE,
  SERVICE_POLL,
  SERVICE_MEET,
  SERVICE_BARRIER,
  SERVICE_SIMD,
  SERVICE_MULTIPLY,
  SERVICE_SHIFT_RANKS,
  SERVICE_MATHS,
  SERVICE_UNREACHABLE,
  SERVICE_COUNT,
} Service;

typedef enum {
  SIMD_SHUFFLE,
  SIMD_SHUFFLE_UP,
  SIMD_SHUFFLE_DOWN,
  SIMD_SHUFFLE_XOR,
  SIMD_BROADCAST,
  SIMD_BROADCAST_FIRST,
  SIMD_BALLOT,
  SIMD_VOTE_ALL,
  SIMD_VOTE_ANY,
  SIMD_SUM,
  SIMD_MIN,
  SIMD_MAX,
  SIMD_AND,
  SIMD_OR,
  SIMD_XOR,
  SIMD_PREFIX_EXCLUSIVE_SUM,
  SIMD_PREFIX_INCLUSIVE_SUM,
  SIMD_OPERATION_COUNT,
} SimdOperation;

// How the 64 bits of a reduction's operand are to be read. Narrower numbers are extended.
typedef enum { NUMBER_UNSIGNED, NUMBER_SIGNED, NUMBER_FLOAT } NumberKind;

#endif
