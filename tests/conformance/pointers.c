// Pointers whose kind of memory is known only at run time. Metal has no such pointer of its own.
#include "test.h"

#include <stdio.h>

enum { THREADS = 40, WORDS = 8 };

// The first three can be written.
typedef enum { GLOBAL, SHARED, LOCAL, TABLE, CONSTANT, SPACES } Space;
enum { WRITABLE_SPACES = 3 };

static __device__ const int table[WORDS] = {300, 301, 302, 303, 304, 305, 306, 307};
__constant__ int constant[WORDS] = {400, 401, 402, 403, 404, 405, 406, 407};

static __device__ int word_of(int space, int index) {
  return 100 * space + index + (space < WRITABLE_SPACES ? 1000 * (int)threadIdx.x : 0);
}

// Gives each thread WORDS words of each kind of memory, with the values of word_of.
#define DECLARE_PLACES                                                                             \
  __shared__ int all_shared[THREADS][WORDS];                                                       \
  int *global = (int *)test.memory + WORDS * threadIdx.x;                                          \
  int *shared = all_shared[threadIdx.x];                                                           \
  int local[WORDS];                                                                                \
  for (int i = 0; i < WORDS; i++) {                                                                \
    global[i] = word_of(GLOBAL, i);                                                                \
    shared[i] = word_of(SHARED, i);                                                                \
    local[i] = word_of(LOCAL, i);                                                                  \
  }                                                                                                \
  [[maybe_unused]] const int own_space = (int)threadIdx.x % SPACES;                                \
  [[maybe_unused]] const int written_space = (int)threadIdx.x % WRITABLE_SPACES

#define WRITABLE(space) ((space) == GLOBAL ? global : (space) == SHARED ? shared : local)
#define READABLE(space)                                                                            \
  ((space) == TABLE ? table : (space) == CONSTANT ? constant : WRITABLE(space))

// Word `index` has this value in `space`, and its first one in the other two.
#define ONLY_CHANGED(space, index, value)                                                          \
  SAME(global[index], (space) == GLOBAL ? (value) : word_of(GLOBAL, index));                       \
  SAME(shared[index], (space) == SHARED ? (value) : word_of(SHARED, index));                       \
  SAME(local[index], (space) == LOCAL ? (value) : word_of(LOCAL, index))

// Global memory that DECLARE_PLACES leaves free.
static __device__ void *spare_memory(Test test) {
  return (int *)test.memory + WORDS * THREADS;
}

// ---- Choices and loops ----

TEST(choice, .threads = THREADS) {
  DECLARE_PLACES;
  SAME(READABLE(own_space)[threadIdx.x % WORDS], word_of(own_space, threadIdx.x % WORDS));
  WRITABLE(written_space)[2] = -1;
  ONLY_CHANGED(written_space, 2, -1);
}

TEST(choice_with_null, .threads = THREADS) {
  DECLARE_PLACES;
  bool is_absent = threadIdx.x / SPACES % 2;
  const int *any = is_absent ? NULL : READABLE(own_space);
  const int *only_shared = is_absent ? NULL : shared;
  const int *only_local = is_absent ? NULL : local;
  const int *only_table = is_absent ? NULL : table;
  SAME(any ? any[1] : -1, is_absent ? -1 : word_of(own_space, 1));
  SAME(only_shared ? only_shared[1] : -1, is_absent ? -1 : word_of(SHARED, 1));
  SAME(only_local ? only_local[1] : -1, is_absent ? -1 : word_of(LOCAL, 1));
  SAME(only_table ? only_table[1] : -1, is_absent ? -1 : word_of(TABLE, 1));
  SAME(ULONG((uintptr_t)only_shared) == 0, is_absent);
  SAME(ULONG((uintptr_t)only_local) == 0, is_absent);
  SAME(ULONG((uintptr_t)only_table) == 0, is_absent);
  SAME(only_shared == only_local, is_absent);
}

TEST(loop_that_rotates_them, .threads = THREADS) {
  DECLARE_PLACES;
  int *first = global;
  int *second = shared;
  int *third = local;
  int turns = (int)threadIdx.x % WORDS;
  for (int turn = 0; turn < turns; turn++) {
    int *next = first + 1;
    first = second + 1;
    second = third + 1;
    third = next;
    SAME(*first, word_of((turn + 1) % WRITABLE_SPACES, turn + 1));
  }
  *third = -1;
  ONLY_CHANGED((turns + 2) % WRITABLE_SPACES, turns, -1);
}

TEST(loop_up_to_an_end, .threads = THREADS) {
  DECLARE_PLACES;
  const int *start = READABLE(own_space);
  const int *last = NULL;
  int count = (int)threadIdx.x % (WORDS + 1);
  int sum = 0;
  for (const int *word = start; word < start + count; word++) {
    sum += *word;
    last = word;
  }
  SAME(sum, count * word_of(own_space, 0) + count * (count - 1) / 2);
  SAME(last ? last - start : -1, count - 1);
}

TEST(buffers_swapped_at_barriers, .threads = THREADS) {
  __shared__ unsigned shared[THREADS];
  unsigned *from = (unsigned *)test.memory;
  unsigned *to = shared;
  from[threadIdx.x] = threadIdx.x;
  for (int round = 0; round < INT(5); round++) {
    __syncthreads();
    to[threadIdx.x] = from[(threadIdx.x + 1) % THREADS];
    unsigned *written = to;
    to = from;
    from = written;
  }
  SAME(shared[threadIdx.x], (threadIdx.x + 5) % THREADS);
  HOLDS(from == shared);
}

// ---- In memory ----

TEST(stored_in_each_memory, .threads = THREADS) {
  DECLARE_PLACES;
  __shared__ const int *in_shared[THREADS][SPACES];
  const int **in_global = (const int **)spare_memory(test) + SPACES * threadIdx.x;
  const int *in_local[SPACES];
  for (int space = 0; space < INT(SPACES); space++) {
    in_global[space] = in_shared[threadIdx.x][space] = in_local[space] = READABLE(space) + space;
  }
  __syncthreads();
  const int **const holders[] = {in_global, in_shared[threadIdx.x], in_local};
  SAME(*in_global[own_space], word_of(own_space, own_space));
  SAME(*in_shared[threadIdx.x][own_space], word_of(own_space, own_space));
  SAME(*in_local[own_space], word_of(own_space, own_space));
  SAME(holders[written_space][own_space][1], word_of(own_space, own_space + 1));
}

typedef struct Node {
  char tag;
  const struct Node *next;
  const int *value;
} Node;

TEST(list_through_each_memory, .threads = THREADS) {
  DECLARE_PLACES;
  __shared__ Node shared_nodes[THREADS];
  Node *global_node = (Node *)spare_memory(test) + threadIdx.x;
  const Node last = {'l', NULL, table};
  const Node middle = {'g', &last, shared};
  const Node first = {'s', global_node, local};
  *global_node = middle;
  shared_nodes[threadIdx.x] = first;
  __syncthreads();
  int count = 0;
  for (const Node *node = &shared_nodes[threadIdx.x]; node; node = node->next, count++) {
    const int spaces[] = {LOCAL, SHARED, TABLE};
    SAME(node->tag, "sgl"[count]);
    SAME(node->value[count], word_of(spaces[count], count));
  }
  SAME(count, 3);
}

static __device__ const int *const addresses[] = {&table[1], NULL, &table[6]};

TEST(table_of_addresses, .threads = 4) {
  const int local = INT(9);
  const int *pointer = threadIdx.x < LENGTH(addresses) ? addresses[threadIdx.x] : &local;
  const int wanted[] = {301, -1, 306, 9};
  SAME(pointer ? *pointer : -1, wanted[threadIdx.x]);
}

TEST(kept_between_launches, .threads = 4, .launches = 2) {
  const int **kept = (const int **)spare_memory(test) + threadIdx.x;
  int *global = (int *)test.memory + threadIdx.x;
  if (test.launch == 0) {
    *global = 77;
    *kept = threadIdx.x % 2 ? global : NULL;
  } else {
    SAME(*kept ? **kept : -1, threadIdx.x % 2 ? 77 : -1);
  }
}

// ---- Through integers ----

TEST(aligned_up, .threads = THREADS) {
  DECLARE_PLACES;
  char *start = (char *)WRITABLE(written_space);
  int *aligned = (int *)(((uintptr_t)(start + 1 + threadIdx.x % 4) + 15) & ~(uintptr_t)15);
  int index = (int)(aligned - (int *)start);
  HOLDS(index >= 1 && index <= 4);
  SAME(ULONG((uintptr_t)aligned) % 16, 0);
  *aligned = -1;
  ONLY_CHANGED(written_space, index, -1);
}

TEST(differences, .threads = THREADS) {
  DECLARE_PLACES;
  const int *any = READABLE(own_space) + threadIdx.x % WORDS;
  SAME(READABLE(INT(own_space)) - any, -(int)(threadIdx.x % WORDS));
  SAME((uintptr_t)any - ULONG((uintptr_t)READABLE(own_space)), threadIdx.x % WORDS * sizeof(int));
  if (own_space == SHARED) {
    SAME(any - all_shared[0], WORDS * threadIdx.x + threadIdx.x % WORDS);
  }
  uintptr_t distance = ULONG((uintptr_t)any - (uintptr_t)test.memory);
  SAME(*(const int *)((uintptr_t)test.memory + distance), word_of(own_space, threadIdx.x % WORDS));
}

TEST(shuffled_in_two_halves, .threads = 32) {
  DECLARE_PLACES;
  __syncthreads();
  uintptr_t own = (uintptr_t)READABLE(own_space == LOCAL ? SHARED : own_space);
  unsigned low = __shfl_xor_sync(ALL_LANES, (unsigned)own, 1);
  unsigned high = __shfl_xor_sync(ALL_LANES, (unsigned)(own >> 32), 1);
  int other = (int)threadIdx.x ^ 1;
  int space = other % SPACES == LOCAL ? SHARED : other % SPACES;
  SAME(((const int *)((uintptr_t)high << 32 | low))[3],
       100 * space + 3 + (space < WRITABLE_SPACES ? 1000 * other : 0));
}

TEST(swapped_by_xor, .threads = THREADS) {
  DECLARE_PLACES;
  int next_space = (own_space + 1) % SPACES;
  uintptr_t both = ULONG((uintptr_t)READABLE(own_space) ^ (uintptr_t)READABLE(next_space));
  const int *pointer = READABLE(own_space);
  for (int turn = 0; turn < INT(3); turn++) {
    pointer = (const int *)((uintptr_t)pointer ^ both);
    SAME(pointer[turn], word_of(turn % 2 ? own_space : next_space, turn));
  }
}

TEST(flag_in_the_lowest_bit, .threads = THREADS) {
  DECLARE_PLACES;
  union {
    int *pointer;
    uintptr_t bits;
  } flagged = {WRITABLE(written_space)};
  flagged.bits |= UINT(1);
  flagged.bits &= ~ULONG(1);
  flagged.pointer[5] = -1;
  ONLY_CHANGED(written_space, 5, -1);
}

// ---- Through calls ----

static __device__ __noinline__ void exchange(int *first, int *second) {
  int kept = *first;
  *first = *second;
  *second = kept;
}

TEST(function_called_with_each_pair, .threads = THREADS) {
  DECLARE_PLACES;
  exchange(&global[0], &shared[0]);
  exchange(&shared[0], &local[0]);
  exchange(&local[1], &global[1]);
  exchange(&shared[2], &shared[3]);
  SAME(global[0], word_of(SHARED, 0));
  SAME(shared[0], word_of(LOCAL, 0));
  SAME(local[0], word_of(GLOBAL, 0));
  SAME(local[1], word_of(GLOBAL, 1));
  SAME(shared[2], word_of(SHARED, 3));
  exchange(&WRITABLE(written_space)[4], &local[7]);
  ONLY_CHANGED(written_space, 4, word_of(LOCAL, 7));
}

static __device__ __noinline__ const int *find(const int *words, int value) {
  for (int i = 0; i < WORDS; i++) {
    if (words[i] == value) {
      return &words[i];
    }
  }
  return NULL;
}

static __device__ __noinline__ const int *either(bool is_first, const int *first,
                                                 const int *second) {
  return is_first ? first : second;
}

TEST(returned, .threads = THREADS) {
  DECLARE_PLACES;
  SAME(find(global, word_of(GLOBAL, 1)) - global, 1);
  SAME(find(shared, word_of(SHARED, 2)) - shared, 2);
  SAME(find(local, word_of(LOCAL, 3)) - local, 3);
  SAME(find(table, word_of(TABLE, 4))[1], word_of(TABLE, 5));
  HOLDS(find(shared, -1) == NULL);
  SAME(find(READABLE(own_space), word_of(LOCAL, 0)) != NULL, own_space == LOCAL);
  SAME(*either(threadIdx.x % 2, local, table), word_of(threadIdx.x % 2 ? LOCAL : TABLE, 0));
}

typedef struct {
  const int *start;
  int count;
} Span;

static __device__ __noinline__ Span rest_of(Span span, const int **first) {
  const Span rest = {span.start + 1, span.count - 1};
  *first = span.start;
  return rest;
}

TEST(in_structs_passed_and_returned, .threads = THREADS) {
  DECLARE_PLACES;
  const Span whole = {READABLE(own_space), WORDS};
  const int *first = NULL;
  Span rest = rest_of(rest_of(whole, &first), &first);
  SAME(*first, word_of(own_space, 1));
  SAME(rest.start[rest.count - 1], word_of(own_space, WORDS - 1));
}

typedef struct {
  int words[WORDS];
} Words;

static __device__ __noinline__ int clear_one_of(Words copy, int *other, bool is_copy) {
  int *chosen = is_copy ? copy.words : other;
  chosen[threadIdx.x % WORDS] = 0;
  return *either(true, &copy.words[threadIdx.x % WORDS], other);
}

TEST(into_a_parameter, .threads = THREADS) {
  DECLARE_PLACES;
  const Words original = {{7, 7, 7, 7, 7, 7, 7, INT(7)}};
  bool is_copy = threadIdx.x % 2;
  int index = (int)threadIdx.x % WORDS;
  SAME(clear_one_of(original, WRITABLE(written_space), is_copy), is_copy ? 0 : 7);
  SAME(original.words[index], 7);
  ONLY_CHANGED(is_copy ? SPACES : written_space, index, 0);
}

// ---- Other accesses ----

TEST(memcpy_between_any_two, .threads = THREADS) {
  DECLARE_PLACES;
  int *to = WRITABLE(written_space);
  memcpy(to + 4, READABLE(own_space), UINT(2) * sizeof(int));
  memcpy(to + 6, READABLE(own_space) + 2, sizeof(int));
  memset(to + 7, 0xff, UINT(sizeof(int)));
  ONLY_CHANGED(written_space, 3, word_of(written_space, 3));
  ONLY_CHANGED(written_space, 5, word_of(own_space, 1));
  ONLY_CHANGED(written_space, 6, word_of(own_space, 2));
  ONLY_CHANGED(written_space, 7, -1);
}

TEST(assignment_of_a_struct, .threads = THREADS) {
  DECLARE_PLACES;
  Words copy = *(const Words *)READABLE(own_space);
  copy.words[INT(0)] = -1;
  *(Words *)WRITABLE(written_space) = copy;
  ONLY_CHANGED(written_space, 0, -1);
  ONLY_CHANGED(written_space, 7, word_of(own_space, 7));
}

TEST(volatile_of_each_size, .threads = THREADS) {
  __shared__ uint64_t shared[THREADS];
  uint64_t local = 0;
  uint64_t *const places[] = {(uint64_t *)test.memory + threadIdx.x, &shared[threadIdx.x], &local};
  volatile uint64_t *wide = places[threadIdx.x % WRITABLE_SPACES];
  *wide = 0x0807060504030201;
  ((volatile unsigned char *)wide)[1] = 0xff;
  SAME(((volatile short *)wide)[0], (short)0xff01);
  ((volatile float *)wide)[1] = 1;
  SAME(*wide, 0x3f8000000403ff01);
  SAME(local, threadIdx.x % WRITABLE_SPACES == LOCAL ? 0x3f8000000403ff01 : 0);
}

TEST(atomics_through_a_stored_pointer, .threads = THREADS) {
  __shared__ int shared[2];
  __shared__ int *targets[THREADS];
  int *global = (int *)test.memory;
  if (threadIdx.x < 2) {
    shared[threadIdx.x] = 0;
  }
  targets[threadIdx.x] = threadIdx.x % 4 ? shared : global;
  __syncthreads();
  int *target = targets[THREADS - 1 - threadIdx.x];
  atomicAdd(target, 1);
  atomicAdd((float *)target + 1, 0.5F);
  __syncthreads();
  SAME(global[0], THREADS / 4);
  SAME(shared[0], 3 * THREADS / 4);
  EXACTLY(float_of_bits(global[1]), THREADS / 8);
  EXACTLY(float_of_bits(shared[1]), 3 * THREADS / 8);
}

TEST(shared_addresses_as_first_values, .threads = THREADS, .shared_bytes = THREADS * sizeof(int)) {
  __shared__ int front[THREADS];
  extern __shared__ int back[];
  int *buffers[2] = {front, back};
  struct {
    char tag;
    int *last;
    const char *name;
  } view = {7, &front[THREADS - 1], "ab"};
  buffers[INT(0)][threadIdx.x] = threadIdx.x;
  buffers[INT(1)][threadIdx.x] = -1;
  __syncthreads();
  SAME(back[THREADS - 1 - threadIdx.x], -1);
  SAME(*view.last + view.tag + view.name[INT(1)], THREADS - 1 + 7 + 'b');
}

TEST(differences_from_null, .threads = THREADS) {
  __shared__ int words[2];
  words[1] = 9;
  __syncthreads();
  int *odd = threadIdx.x % 2 ? words : 0;
  int *never = INT(0) ? words + 1 : 0;
  uintptr_t difference = (uintptr_t)odd - (uintptr_t)never;
  SAME(difference ? ((int *)difference)[1] : 5, threadIdx.x % 2 ? 9 : 5);
}

// Each is one access to the compiler, and less aligned than its size.
TEST(packed_accesses_beside_a_fence, .threads = THREADS) {
  typedef struct __attribute__((packed)) {
    char skipped;
    float real;
    long long wide;
  } Packed;
  Packed *own = (Packed *)test.memory + threadIdx.x;
  volatile Packed *other = (Packed *)test.memory + (threadIdx.x ^ 1);
  own->real = (float)threadIdx.x;
  own->wide = -0x123456789aLL * threadIdx.x;
  __threadfence();
  __syncthreads();
  EXACTLY(other->real, (float)(threadIdx.x ^ 1));
  SAME(other->wide, -0x123456789aLL * (threadIdx.x ^ 1));
  other->skipped = (char)threadIdx.x;
  __syncthreads();
  SAME(own->skipped, (char)(threadIdx.x ^ 1));
  EXACTLY(own->real, (float)threadIdx.x);
}

#ifdef __GPUCC__
// The language has no atomics on a thread's own memory, and two makers' GPUs fault on them.
TEST(atomics_that_may_be_local, .threads = THREADS) {
  DECLARE_PLACES;
#if defined __GPUCC_PTX__ || defined __GPUCC_AMDGCN__
  if (written_space == LOCAL || own_space == LOCAL) {
    return;
  }
#endif
  int *place = WRITABLE(written_space) + 1;
  SAME(atomicExch(place, 5), word_of(written_space, 1));
  SAME(atomicCAS(place, 5, 8), 5);
  SAME(atomicMax(place, 11), 8);
  ONLY_CHANGED(written_space, 1, 11);
  SAME(__atomic_load_n(READABLE(own_space), __ATOMIC_RELAXED), word_of(own_space, 0));
}

TEST(memmove_within_any_one, .threads = THREADS) {
  DECLARE_PLACES;
  int *words = WRITABLE(written_space);
  memmove(words + 1, WRITABLE(INT(written_space)), UINT(3) * sizeof(int));
  memmove(words + 4, WRITABLE(INT(written_space)) + 5, UINT(3) * sizeof(int));
  ONLY_CHANGED(written_space, 3, word_of(written_space, 2));
  ONLY_CHANGED(written_space, 4, word_of(written_space, 5));
}
#endif

// The first word of each kind of memory may be at offset 0 of its own window.
TEST(comparisons, .threads = THREADS) {
  DECLARE_PLACES;
  const int *any = READABLE(own_space);
  SAME(any == global, own_space == GLOBAL);
  SAME(any == shared, own_space == SHARED);
  SAME(any != local, own_space != LOCAL);
  SAME(any == table, own_space == TABLE);
  SAME(any == constant, own_space == CONSTANT);
  HOLDS(any != NULL);
  HOLDS(shared + test.zero != local && local + test.zero != table && global != shared + test.zero);
  for (int space = 0; space < INT(SPACES); space++) {
    const int *other = READABLE(space) + 1;
    SAME((uintptr_t)other - (uintptr_t)any < WORDS * sizeof(int), space == own_space);
    SAME(other >= any && other < any + WORDS, space == own_space);
  }
}

TEST(printf_of_strings, .prints = "global shared local table local shared |gsl|\n") {
  __shared__ char shared[8];
  char *global = (char *)test.memory;
  char local[8];
  memcpy(global, "global", UINT(7));
  memcpy(shared, "shared", UINT(7));
  memcpy(local, "local", UINT(6));
  const char *const strings[] = {global, shared, local, "table"};
  for (int i = 0; i < INT(4); i++) {
    printf("%s ", strings[i]);
  }
  HOLDS(printf("%s %s |%.1s%.1s%.1s|\n", local, shared, strings[INT(0)], strings[INT(1)],
               strings[INT(2)]) >= 0);
}
