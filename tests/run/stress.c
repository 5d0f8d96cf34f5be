// Sixteen threads mix launches, copies and allocations on all devices, and the process does not
// grow. The argument is the number of those calls in all.
#ifdef __GPUCC__

__global__ void add(unsigned *to, const unsigned *from, unsigned amount) {
  to[threadIdx.x] = from[threadIdx.x] + amount;
}

#else
#include "stress.h"
#include "harness.h"

#include <pthread.h>
#include <sys/resource.h>

enum { THREADS = 16, PHASES = 4, WORDS = 32, BYTES = WORDS * sizeof(unsigned) };
enum { USUAL_CALLS = 8000, CALLS_BETWEEN_CHECKS = 200 };

// What it carries goes from buffer to buffer, stream to stream, and device to device.
typedef struct {
  uint64_t random;
  long calls, wanted_calls;
  gpucc_stream stream;
  unsigned *buffer, *pinned;
  int device;
  unsigned sum;
} Task;

static unsigned below(Task *task, unsigned limit) {
  task->random = task->random * 6364136223846793005U + 1442695040888963407U;
  return (unsigned)(task->random >> 33) % limit;
}

static unsigned *new_buffer(Task *task) {
  void *buffer = NULL;
  OK(gpucc_alloc_async(&buffer, BYTES + below(task, 20000), task->stream));
  task->calls++;
  return buffer;
}

static void replace_buffer(Task *task, unsigned *next) {
  OK(gpucc_free_async(task->buffer, task->stream));
  task->buffer = next;
}

static void launch(Task *task) {
  unsigned amount = below(task, 1000);
  unsigned *next = below(task, 2) ? new_buffer(task) : task->buffer;
  gpucc_config config = {.grid = {1, 1, 1}, .block = {WORDS, 1, 1}, .stream = task->stream};
  OK(add_launch(config, next, task->buffer, amount));
  task->sum += amount;
  if (next != task->buffer) {
    replace_buffer(task, next);
  }
}

static void copy(Task *task) {
  unsigned *next = new_buffer(task);
  OK(gpucc_copy_async(next, task->buffer, BYTES, task->stream));
  replace_buffer(task, next);
}

static void pass_through_plain_memory(Task *task) {
  void *plain = NULL;
  OK(gpucc_alloc_on(&plain, BYTES, task->device, GPUCC_MEMORY_DEVICE));
  OK(gpucc_copy_async(plain, task->buffer, BYTES, task->stream));
  OK(gpucc_fill_async(task->buffer, "", 1, BYTES, task->stream));
  OK(gpucc_copy_async(task->buffer, plain, BYTES, task->stream));
  OK(gpucc_free(plain));
  task->calls += 2;
}

// One stream in four is a default one, which other threads are using too.
static void open_stream(Task *task) {
  task->device = (int)below(task, (unsigned)gpucc_device_count());
  OK(below(task, 4) ? gpucc_stream_create(&task->stream, task->device, below(task, 4))
                    : gpucc_stream_default(&task->stream, task->device));
}

static void hand_over(int device, gpucc_stream from, gpucc_stream to) {
  gpucc_event event;
  OK(gpucc_event_create(&event, device, GPUCC_EVENT_UNTIMED));
  OK(gpucc_event_record(event, from));
  OK(gpucc_stream_wait(to, event));
  OK(gpucc_event_destroy(event));
}

static void move(Task *task) {
  Task old = *task;
  open_stream(task);
  task->buffer = new_buffer(task);
  hand_over(old.device, old.stream, task->stream);
  OK(gpucc_copy_async(task->buffer, old.buffer, BYTES, task->stream));
  hand_over(task->device, task->stream, old.stream);
  OK(gpucc_free_async(old.buffer, old.stream));
  OK(gpucc_stream_destroy(old.stream));
}

static void check(Task *task) {
  OK(gpucc_copy_async(task->pinned, task->buffer, BYTES, task->stream));
  OK(gpucc_stream_sync(task->stream));
  for (int i = 0; i < WORDS; i++) {
    SAME_AT(task->pinned, i, task->sum);
  }
}

static void *work(void *argument) {
  Task *task = argument;
  for (long checked = task->calls; task->calls < task->wanted_calls; task->calls++) {
    unsigned choice = below(task, 200);
    if (task->calls - checked >= CALLS_BETWEEN_CHECKS) {
      check(task);
      checked = task->calls;
    } else if (choice == 0) {
      pass_through_plain_memory(task);
    } else if (choice < 3) {
      move(task);
    } else if (choice < 70) {
      copy(task);
    } else {
      launch(task);
    }
  }
  check(task);
  return NULL;
}

static long peak_kibibytes(void) {
  struct rusage usage;
  SAME(getrusage(RUSAGE_SELF, &usage), 0);
#ifdef __APPLE__
  return usage.ru_maxrss / 1024;
#else
  return usage.ru_maxrss;
#endif
}

static void run_phase(Task *tasks, long calls) {
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) {
    tasks[i].wanted_calls += calls / THREADS;
    SAME(pthread_create(&threads[i], NULL, work, &tasks[i]), 0);
  }
  for (int i = 0; i < THREADS; i++) {
    SAME(pthread_join(threads[i], NULL), 0);
  }
}

int main(int count, char **arguments) {
  long calls = count > 1 ? strtol(arguments[1], NULL, 10) : USUAL_CALLS;
  Task tasks[THREADS];
  for (Task *task = tasks; task < tasks + THREADS; task++) {
    *task = (Task){.random = random_bits()};
    open_stream(task);
    task->buffer = new_buffer(task);
    OK(gpucc_alloc_on((void **)&task->pinned, BYTES, task->device, GPUCC_MEMORY_PINNED));
    OK(gpucc_fill_async(task->buffer, "", 1, BYTES, task->stream));
  }
  long peaks[PHASES];
  for (int phase = 0; phase < PHASES; phase++) {
    run_phase(tasks, calls / PHASES);
    peaks[phase] = peak_kibibytes();
    printf("after %ld calls: %ld KiB at most\n", calls / PHASES * (phase + 1), peaks[phase]);
  }
  // A short run has no time to settle. In a long one, a leak of 16 bytes a call would show.
  long allowed = calls / 2 * 16 / 1024;
  EXPECT(count < 2 || peaks[PHASES - 1] - peaks[1] < allowed, "it has grown by %ld KiB or more",
         allowed);
  for (Task *task = tasks; task < tasks + THREADS; task++) {
    OK(gpucc_free(task->buffer));
    OK(gpucc_free(task->pinned));
    OK(gpucc_stream_destroy(task->stream));
  }
  for (int device = 0; device < gpucc_device_count(); device++) {
    gpucc_pool_statistics pool;
    OK(gpucc_pool_trim(device, 0));
    OK(gpucc_get_pool_statistics(device, &pool));
    printf("the pool of device %d: %zu KiB at most\n", device, pool.peak_reserved_bytes / 1024);
    SAME(pool.used_bytes + pool.reserved_bytes, 0);
    EXPECT(pool.peak_reserved_bytes <= (size_t)THREADS * (2 << 20), "it is too large");
  }
}
#endif
