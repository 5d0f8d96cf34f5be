// Many host threads use the runtime at once, from its very first call, and share its memory.
#ifdef __GPUCC__

__global__ void add(int n, int amount, int *values) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    values[i] += amount;
  }
}

#else
#include "threads.h"
#include "harness.h"

#include <pthread.h>

enum { THREADS = 6, ROUNDS = 40, COUNT = 1000 };

typedef struct {
  int number;
  int *result;
} Task;

// It goes from device to device, and takes its data along.
static void *work(void *argument) {
  Task *task = argument;
  int values[COUNT];
  int *buffer = ZEROS(values);
  for (int round = 0; round < ROUNDS; round++) {
    OK(gpucc_set_device((task->number + round) % gpucc_device_count()));
    void *next = NULL;
    OK(gpucc_alloc(&next, sizeof values));
    OK(gpucc_copy(next, buffer, sizeof values));
    OK(gpucc_free(buffer));
    buffer = next;
    OK(add_launch(gpucc_cover_1d(COUNT, 64), COUNT, task->number, buffer));

    char own_mistake[32];
    snprintf(own_mistake, sizeof own_mistake, "block.x is %d", 2000 + task->number);
    FAILS(add_launch(blocks_of(1, 2000U + (unsigned)task->number), 0, 0, buffer),
          GPUCC_ERROR_LAUNCH_SIZE, own_mistake);
  }
  OK(gpucc_set_device(0));
  task->result = OUTPUT(values);
  OK(gpucc_copy(task->result, buffer, sizeof values));
  return NULL;
}

// More launches than the CPU's queue holds, which must run in order.
static void test_long_queue(int *buffer, int start) {
  for (int i = 0; i < 3000; i++) {
    OK(add_launch(gpucc_cover_1d(COUNT, i % 2 ? 1024 : 32), COUNT, 1, buffer));
  }
  int got[COUNT];
  int copied[COUNT];
  OK(gpucc_copy_between(GPUCC_HOST, copied, 0, buffer, sizeof copied));
  OK(gpucc_copy(got, copied, sizeof got));
  for (int i = 0; i < COUNT; i++) {
    SAME_AT(got, i, start + 3000);
  }
}

int main(void) {
  pthread_t threads[THREADS];
  Task tasks[THREADS];
  for (int i = 0; i < THREADS; i++) {
    tasks[i].number = i;
    SAME(pthread_create(&threads[i], NULL, work, &tasks[i]), 0);
  }
  for (int i = 0; i < THREADS; i++) {
    SAME(pthread_join(threads[i], NULL), 0);
    SAME(gpucc_get_device(), 0);
    test_long_queue(tasks[i].result, i * ROUNDS);
  }
}
#endif
