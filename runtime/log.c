// The log lies in host memory that the device can reach, so it can still be read after a fault.
#include "runtime/log.h"

#include "runtime/error.h"
#include "runtime/output.h"
#include "runtime/print.h"
#include "runtime/settings.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_CAPACITY = 8 << 20, MAX_CAPACITY = 1 << 30 };

typedef struct {
  Log *log;
  void *device_address;
  uint64_t capacity; // a stray store may change the log's own
  // Held for a launch and for a flush, so that no kernel starts to write while the log is read.
  pthread_mutex_t lock;
  atomic_bool is_dirty;
  bool is_inherited; // by a child of fork
} DeviceLog;

static DeviceLog logs[MAX_DEVICES];

static uint64_t used_bytes(const DeviceLog *state) {
  uint64_t bytes = (uint64_t)state->log->used_words * LOG_WORD_BYTES;
  return bytes < state->capacity ? bytes : state->capacity;
}

static void clear(const DeviceLog *state) {
  Log *log = state->log;
  memset(log->records, 0, used_bytes(state));
  *log = (Log){.capacity = state->capacity};
}

// What the parent's kernels have printed is the parent's to show.
static void forget_in_child(void) {
  for (DeviceLog *state = logs; state < logs + MAX_DEVICES; state++) {
    pthread_mutex_init(&state->lock, NULL);
    state->is_dirty = false;
    if (state->is_inherited) {
      clear(state);
    }
  }
}

static uint64_t wanted_capacity(void) {
  uint64_t bytes = bytes_setting("GPUCC_PRINTF_BYTES", USUAL_CAPACITY);
  return bytes < MAX_CAPACITY ? bytes : MAX_CAPACITY;
}

static gpucc_status create(const Device *device, DeviceLog *state) {
  static bool watches_for_fork;
  if (!watches_for_fork && pthread_atfork(NULL, NULL, forget_in_child) != 0) {
    return FAIL_HOST_MEMORY();
  }
  watches_for_fork = true;
  uint64_t capacity = wanted_capacity();
  void *memory = NULL;
  gpucc_status status = device->driver->allocate_on_host(device, &memory, sizeof(Log) + capacity);
  if (status != GPUCC_OK) {
    return FAIL(status, "cannot allocate %" PRIu64 " bytes for printf and assert: %s", capacity,
                gpucc_last_error());
  }
  const Driver *driver = device->driver;
  state->device_address = memory;
  state->log = driver->host_address ? driver->host_address(device, memory) : memory;
  state->log->capacity = state->capacity = capacity;
  state->is_inherited = driver->uses_host_memory;
  return pthread_mutex_init(&state->lock, NULL) == 0 ? GPUCC_OK : FAIL_HOST_MEMORY();
}

gpucc_status log_attach(const Device *device, void *pointer) {
  DeviceLog *state = &logs[device->index];
  gpucc_status status = state->log ? GPUCC_OK : create(device, state);
  return status == GPUCC_OK
             ? driver_upload(device, pointer, (void *)&state->device_address, sizeof(void *))
             : status;
}

gpucc_status log_launch(const Device *device, void *queue, const Function *function,
                        const gpucc_config *config, const void *const *arguments, Timer *timer) {
  DeviceLog *state = &logs[device->index];
  pthread_mutex_lock(&state->lock);
  state->is_dirty = true;
  gpucc_status status = device->driver->launch(device, queue, function, config, arguments, timer);
  pthread_mutex_unlock(&state->lock);
  return status;
}

// A thread that another's fault has ended may have left its record unfinished.
static void print_records(const DeviceLog *state) {
  const Log *log = state->log;
  uint64_t end = used_bytes(state);
  for (uint64_t start = 0; start + sizeof(LogRecord) <= end;) {
    const LogRecord *record = (const LogRecord *)&log->records[start / LOG_WORD_BYTES];
    if (record->size == 0 || record->size % LOG_WORD_BYTES != 0 || record->size > end - start) {
      break;
    }
    print_record(stdout, record);
    start += record->size;
  }
  if (end > 0) {
    fflush(stdout);
  }
  uint64_t dropped = (uint64_t)log->dropped[1] << 32 | log->dropped[0];
  if (dropped > 0) {
    output_message("gpucc: %" PRIu64 " calls of printf were dropped, because the buffer of %" PRIu64
                   " bytes was full; sync more often, or set GPUCC_PRINTF_BYTES\n",
                   dropped, state->capacity);
  }
}

static void report_assertion(const Log *log, gpucc_status status) {
  char text[ERROR_BYTES];
  snprintf(text, sizeof text, "%.*s in block (%u, %u, %u), thread (%u, %u, %u)",
           LOG_ASSERTION_BYTES, log->assertion, log->block[0], log->block[1], log->block[2],
           log->thread[0], log->thread[1], log->thread[2]);
  output_message("%s\n", text);
  if (status == GPUCC_ERROR_KERNEL_FAULT) {
    error_set("%s; %s", text, gpucc_last_error());
  }
}

static void print_log(const DeviceLog *state, gpucc_status status) {
  print_records(state);
  if (state->log->assertion_state == LOG_ASSERTION_WRITTEN) {
    report_assertion(state->log, status);
  }
}

void log_print_last_words(const Device *device) {
  if (logs[device->index].is_dirty) {
    print_log(&logs[device->index], GPUCC_OK);
  }
}

gpucc_status log_flush(const Device *device, gpucc_status status) {
  DeviceLog *state = &logs[device->index];
  if (!state->is_dirty || (status != GPUCC_OK && status != GPUCC_ERROR_KERNEL_FAULT)) {
    return status;
  }
  pthread_mutex_lock(&state->lock);
  // Other streams may be writing, and another thread may have launched since the caller waited. A
  // fault of theirs is for them to report. After the caller's own, the message must stay.
  if (!device->driver->wait(device, ALL_QUEUES) && status == GPUCC_OK) {
    status = device->driver->sync(device, ALL_QUEUES);
  }
  print_log(state, status);
  clear(state);
  state->is_dirty = false;
  pthread_mutex_unlock(&state->lock);
  return status;
}
