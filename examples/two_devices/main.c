// Two threads each give half of an array to a device. The devices may be of different vendors.
// Each call names its stream, and that names the device, so no thread needs gpucc_set_device.
#include "kernels.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEVICES = 2, HALF = 1 << 20 };

typedef struct {
  int device;
  unsigned *values; // on the host
  int worker;       // the device that the kernel says it ran on
  double seconds;
} Task;

static void check(gpucc_status status) {
  if (status != GPUCC_OK) {
    fprintf(stderr, "two_devices: %s\n", gpucc_last_error());
    exit(1);
  }
}

static void *work(void *argument) {
  Task *task = argument;
  gpucc_stream stream = NULL;
  gpucc_event start = NULL;
  gpucc_event end = NULL;
  check(gpucc_stream_create(&stream, task->device, GPUCC_STREAM_INDEPENDENT));
  check(gpucc_event_create(&start, task->device, 0));
  check(gpucc_event_create(&end, task->device, 0));

  size_t bytes = HALF * sizeof *task->values;
  void *values = NULL;
  void *worker = NULL;
  gpucc_config config = gpucc_cover_1d(HALF, 256);
  config.stream = stream;
  check(gpucc_alloc_async(&values, bytes, stream));
  check(gpucc_alloc_async(&worker, sizeof task->worker, stream));
  check(gpucc_event_record(start, stream));
  check(gpucc_copy_async(values, task->values, bytes, stream));
  check(square_launch(config, HALF, values, worker));
  check(gpucc_copy_async(task->values, values, bytes, stream));
  check(gpucc_copy_async(&task->worker, worker, sizeof task->worker, stream));
  check(gpucc_event_record(end, stream));
  check(gpucc_free_async(values, stream));
  check(gpucc_free_async(worker, stream));
  check(gpucc_stream_sync(stream));

  check(gpucc_event_elapsed(start, end, &task->seconds));
  check(gpucc_event_destroy(start));
  check(gpucc_event_destroy(end));
  check(gpucc_stream_destroy(stream));
  return NULL;
}

static int is_correct(const Task *task) {
  for (unsigned i = 0; i < HALF; i++) {
    unsigned value = task->device * HALF + i;
    if (task->values[i] != value * value) {
      return 0;
    }
  }
  return task->worker == task->device;
}

// The program takes no arguments, so any ends it.
static int explain(const char *argument) {
  if (strcmp(argument, "--help") != 0 && strcmp(argument, "-h") != 0) {
    fprintf(stderr, "two_devices: unknown argument '%s'\nTry 'two_devices --help'.\n", argument);
    return 2;
  }
  printf("Usage: two_devices\n"
         "Squares an array on the first two devices, from two threads, and checks the result.\n"
         "GPUCC_BACKEND chooses the devices, and GPUCC_CPU_DEVICES=2 gives two of the CPU.\n");
  return 0;
}

int main(int argc, char **argv) {
  if (argc > 1) {
    return explain(argv[1]);
  }
  const gpucc_device_info *info = NULL;
  check(gpucc_get_device_info(0, &info));
  if (gpucc_device_count() < DEVICES) {
    fprintf(stderr,
            "two_devices: the only device is %s (%s).\n"
            "For two CPU devices, set GPUCC_CPU_DEVICES=2, and leave GPUCC_BACKEND unset.\n",
            info->name, info->backend);
    return 1;
  }

  static unsigned values[DEVICES * HALF];
  for (unsigned i = 0; i < DEVICES * HALF; i++) {
    values[i] = i;
  }
  Task tasks[DEVICES];
  pthread_t threads[DEVICES];
  for (int i = 0; i < DEVICES; i++) {
    tasks[i] = (Task){.device = i, .values = values + (size_t)i * HALF, .worker = -1};
    if (pthread_create(&threads[i], NULL, work, &tasks[i]) != 0) {
      check(gpucc_set_error(GPUCC_ERROR_SYSTEM, "cannot start a thread"));
    }
  }

  int status = 0;
  for (int i = 0; i < DEVICES; i++) {
    pthread_join(threads[i], NULL);
    check(gpucc_get_device_info(i, &info));
    int is_right = is_correct(&tasks[i]);
    printf("Device %d, %s (%s), took %.2f ms for its half: %s\n", i, info->name, info->backend,
           1e3 * tasks[i].seconds, is_right ? "correct" : "WRONG");
    status |= !is_right;
  }
  return status;
}
