// The pool reuses memory as soon as that is safe, and no sooner.
#include "slow.h"

#ifndef __GPUCC__
#include "pool.h"

static const size_t MEBIBYTE = 1 << 20;

static gpucc_stream streams[2];

static gpucc_pool_statistics statistics(void) {
  gpucc_pool_statistics result;
  OK(gpucc_get_pool_statistics(0, &result));
  return result;
}

static void *take(size_t bytes, gpucc_stream stream) {
  void *pointer = NULL;
  OK(gpucc_alloc_async(&pointer, bytes, stream));
  SAME((uintptr_t)pointer % 256, 0);
  return pointer;
}

static void expect_empty(void) {
  OK(gpucc_pool_trim(0, 0));
  SAME(statistics().used_bytes, 0);
  SAME(statistics().reserved_bytes, 0);
}

static void test_statistics_and_trimming(void) {
  void *small = take(1000, NULL);
  void *large = take(5 * MEBIBYTE, NULL);
  OK(gpucc_free_async(large, NULL));
  gpucc_pool_statistics got = statistics();
  SAME(got.used_bytes, 1000);
  SAME(got.peak_used_bytes, 1000 + 5 * MEBIBYTE);
  SAME(got.reserved_bytes, (2 + 6) * MEBIBYTE);
  SAME(got.allocations, 2);
  OK(gpucc_pool_trim(0, 8 * MEBIBYTE));
  SAME(statistics().reserved_bytes, 8 * MEBIBYTE);
  OK(gpucc_pool_trim(0, 0));
  SAME(statistics().reserved_bytes, 2 * MEBIBYTE);
  SAME(statistics().peak_reserved_bytes, 8 * MEBIBYTE);
  OK(gpucc_free(small));
  expect_empty();
}

static void test_cutting_and_joining(void) {
  void *whole = take(16 * MEBIBYTE, streams[0]);
  unsigned long long growths = statistics().driver_allocations;
  OK(gpucc_free_async(whole, streams[0]));
  void *parts[3];
  for (size_t i = 0; i < LENGTH(parts); i++) {
    parts[i] = take(5 * MEBIBYTE, streams[0]);
  }
  for (size_t i = 0; i < LENGTH(parts); i++) {
    OK(gpucc_free_async(parts[2 * i % 3], streams[0]));
  }
  EXPECT(take(16 * MEBIBYTE, streams[0]) == whole, "the parts are not joined");
  OK(gpucc_free_async(whole, streams[0]));
  OK(gpucc_stream_sync(streams[0]));
  EXPECT(take(16 * MEBIBYTE, streams[1]) == whole, "an idle stream keeps its memory");
  SAME(statistics().driver_allocations, growths);
  OK(gpucc_free_async(whole, streams[1]));
  expect_empty();
}

// The second stream allocates and writes while two slow steps are on their way to `result`.
static void expect_no_early_reuse(const unsigned *result) {
  unsigned *other = take(sizeof *other, streams[1]);
  OK(gpucc_fill_async(other, &(unsigned){0x07070707}, sizeof *other, 1, streams[1]));
  OK(gpucc_sync());
  unsigned got[2];
  OK(gpucc_copy(&got[0], result, sizeof *result));
  OK(gpucc_copy(&got[1], other, sizeof *other));
  SAME(got[0], after_slowly(after_slowly(0)));
  SAME(got[1], 0x07070707);
  OK(gpucc_free(other));
}

// The first stream has yet to read what it has freed.
static void test_busy_stream_keeps_its_memory(void) {
  unsigned *result = filled(0, sizeof *result);
  for (int round = 0; round < 3; round++) {
    unsigned *old = take(sizeof *old, streams[0]);
    OK(gpucc_fill_async(old, &(unsigned){0}, sizeof *old, 1, streams[0]));
    SLOWLY(streams[0], old, old);
    SLOWLY(streams[0], result, old);
    OK(gpucc_free_async(old, streams[0]));
    expect_no_early_reuse(result);
  }
  expect_empty();
}

// The free follows the default stream's kernels, though its own stream has nothing queued.
static void test_free_behind_default_stream(void) {
  enum { ALLOCATE, DESTROY, TRIM, WAYS };
  unsigned *result = filled(0, sizeof *result);
  for (int way = 0; way < WAYS; way++) {
    gpucc_stream ordinary = NULL;
    OK(gpucc_stream_create(&ordinary, 0, 0));
    unsigned *old = take(sizeof *old, NULL);
    OK(gpucc_fill(old, &(unsigned){0}, sizeof *old, 1));
    SLOWLY(NULL, old, old);
    SLOWLY(NULL, result, old);
    OK(gpucc_free_async(old, ordinary));
    OK(way == TRIM ? gpucc_pool_trim(0, 0) : GPUCC_OK);
    OK(way == DESTROY ? gpucc_stream_destroy(ordinary) : GPUCC_OK);
    expect_no_early_reuse(result);
    OK(way == DESTROY ? GPUCC_OK : gpucc_stream_destroy(ordinary));
    expect_empty();
  }
}

// Neither the free nor the allocation queues anything, and still they order the streams around
// them.
static void test_order_through_reuse(void) {
  gpucc_stream early = NULL;
  gpucc_stream late = NULL;
  OK(gpucc_stream_create(&early, 0, 0));
  OK(gpucc_stream_create(&late, 0, 0));
  for (int by_sync = 0; by_sync < 2; by_sync++) {
    gpucc_stream owner = by_sync ? early : NULL;
    unsigned *memory = take(sizeof *memory, owner);
    SLOWLY(by_sync ? NULL : early, memory, memory);
    OK(gpucc_free_async(memory, owner));
    EXPECT(take(sizeof *memory, owner) == memory, "it is not reused");
    OK(by_sync ? gpucc_stream_sync(owner) : GPUCC_OK);
    OK(gpucc_fill_async(memory, "\7", 1, sizeof *memory, by_sync ? streams[1] : late));
    OK(gpucc_sync());
    unsigned got = 0;
    OK(gpucc_copy(&got, memory, sizeof got));
    SAME(got, 0x07070707);
    OK(gpucc_free(memory));
  }
  OK(gpucc_stream_destroy(early));
  OK(gpucc_stream_destroy(late));
  expect_empty();
}

// The default stream frees, and is never idle.
static void test_short_lived_producers(void) {
  unsigned *cell = filled(0, sizeof *cell);
  for (int round = 0; round < 20; round++) {
    gpucc_stream producer = NULL;
    OK(gpucc_stream_create(&producer, 0, 0));
    void *buffer = take(3 * MEBIBYTE, producer);
    OK(gpucc_fill_async(buffer, "", 1, 4, producer));
    SLOWLY(NULL, cell, cell);
    OK(gpucc_free_async(buffer, NULL));
    OK(gpucc_stream_destroy(producer));
  }
  EXPECT(statistics().reserved_bytes <= 32 * MEBIBYTE, "it has %zu", statistics().reserved_bytes);
  expect_empty();
}

static void test_rising_sizes(void) {
  enum { LARGEST = 60 };
  for (size_t size = 2; size <= LARGEST; size += 2) {
    OK(gpucc_free_async(take(size * MEBIBYTE, streams[0]), streams[0]));
    OK(gpucc_stream_sync(streams[0]));
    EXPECT(statistics().reserved_bytes <= (2 * LARGEST + 64 + 2) * MEBIBYTE, "it has %zu",
           statistics().reserved_bytes);
  }
  expect_empty();
}

// One stream allocates, and the other frees and is never idle.
static void test_producer_and_consumer(gpucc_stream consumer) {
  unsigned *cell = filled(0, sizeof *cell);
  gpucc_event done[2];
  OK(gpucc_event_create(&done[0], 0, GPUCC_EVENT_UNTIMED));
  OK(gpucc_event_create(&done[1], 0, GPUCC_EVENT_UNTIMED));
  for (int round = 0; round < 20; round++) {
    void *buffer = take(3 * MEBIBYTE, streams[0]);
    SLOWLY(consumer, cell, cell);
    OK(gpucc_free_async(buffer, consumer));
    OK(gpucc_event_record(done[round % 2], consumer));
    OK(gpucc_event_sync(done[1 - round % 2]));
  }
  EXPECT(statistics().reserved_bytes <= 32 * MEBIBYTE, "it has %zu", statistics().reserved_bytes);
  expect_empty();
}

static void test_random_use(void) {
  struct {
    char *start;
    size_t bytes;
  } live[50] = {0};
  size_t used = 0;
  for (int round = 0; round < 20000; round++) {
    size_t slot = random_bits() % LENGTH(live);
    gpucc_stream stream = random_bits() % 3 ? streams[random_bits() % 2] : NULL;
    OK(gpucc_free_async(live[slot].start, stream));
    size_t bytes = 1 + random_bits() % ((size_t)4 << random_bits() % 21);
    char *start = take(bytes, stream);
    for (size_t i = 0; i < LENGTH(live); i++) {
      EXPECT(i == slot || !live[i].start || start >= live[i].start + live[i].bytes + 256 ||
                 live[i].start >= start + bytes + 256,
             "two allocations have no gap");
    }
    used += bytes - live[slot].bytes;
    live[slot].start = start;
    live[slot].bytes = bytes;
    SAME(statistics().used_bytes, used);
  }
  gpucc_pool_statistics got = statistics();
  EXPECT(got.reserved_bytes <= 4 * got.peak_used_bytes + 64 * MEBIBYTE, "%zu bytes for %zu",
         got.reserved_bytes, got.peak_used_bytes);
  for (size_t i = 0; i < LENGTH(live); i++) {
    OK(gpucc_free_async(live[i].start, streams[0]));
  }
  OK(gpucc_stream_destroy(streams[0]));
  expect_empty();
}

static void test_mistakes(void) {
  unsigned *plain = filled(0, sizeof *plain);
  unsigned *freed = take(100, NULL);
  FAILS(gpucc_free_async(freed + 1, NULL), GPUCC_ERROR_INVALID_VALUE, "4 bytes into");
  FAILS(gpucc_copy(freed + 25 - 1, "12345", 5), GPUCC_ERROR_INVALID_VALUE, "100 bytes");
  OK(gpucc_free_async(freed, NULL));
  FAILS(gpucc_free_async(freed, NULL), GPUCC_ERROR_INVALID_VALUE, "already freed");
  FAILS(quickly_launch(one_thread_on(NULL), plain, freed), GPUCC_ERROR_OUT_OF_REACH, "'from'",
        "freed");
  FAILS(gpucc_copy(plain, freed, 4), GPUCC_ERROR_OUT_OF_REACH, "source", "freed");
  FAILS(gpucc_alloc_async((void **)&freed, SIZE_MAX, NULL), GPUCC_ERROR_OUT_OF_MEMORY, "it has");
  EXPECT(!freed && !take(0, NULL), "a pointer is not null");
  OK(gpucc_free_async(NULL, NULL));
  OK(gpucc_free_async(plain, NULL));
  FAILS(gpucc_free(plain), GPUCC_ERROR_INVALID_VALUE, "already freed");
}

int main(void) {
  OK(gpucc_stream_create(&streams[0], 0, GPUCC_STREAM_INDEPENDENT));
  OK(gpucc_stream_create(&streams[1], 0, GPUCC_STREAM_INDEPENDENT));
  test_statistics_and_trimming();
  test_cutting_and_joining();
  test_busy_stream_keeps_its_memory();
  test_free_behind_default_stream();
  test_order_through_reuse();
  test_short_lived_producers();
  test_producer_and_consumer(streams[1]);
  test_producer_and_consumer(NULL);
  gpucc_stream ordinary = NULL;
  OK(gpucc_stream_create(&ordinary, 0, 0));
  test_producer_and_consumer(NULL);
  test_producer_and_consumer(ordinary);
  test_random_use();
  test_mistakes();
  OK(gpucc_stream_create(&streams[0], 0, 0));
  test_rising_sizes();
}
#endif
