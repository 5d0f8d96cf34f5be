// Writes events in the Trace Event Format. Of its two forms this is the bare array, whose end may
// be missing, so that the trace of a process that has been killed still opens.
#include "runtime/profile/trace.h"

#include "runtime/devices.h"
#include "runtime/profile/results.h"
#include "runtime/profile/trace_file.h"
#include "support/utf8.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  BUFFER_BYTES = 128 * 1024,
  ESCAPE_BYTES = sizeof "\\u0000" - 1,
  MAX_EVENT_BYTES = 2 * MAX_NAME_BYTES * ESCAPE_BYTES + 1024, // two names, and all the rest
  THREAD_NAME_BYTES = 64,
  STREAM_TRACKS = 128, // of a device. Further streams share them.
  DEVICE_TRACKS = 2 + STREAM_TRACKS,
  FIRST_THREAD_TRACK = 10000, // after those of the devices
  FLOW_BITS = 40,             // below the process's number, so that traces can be joined
  // A viewer rounds times, and drops a slice that then overlaps its neighbour.
  SLICE_GAP = 2,
  // A write takes a few microseconds. After a burst, those that can wait keep this far apart.
  FLUSH_SPACING = 100 * MICROSECOND,
  FLUSH_BURST = 100,
};

// On the default stream kernels and copies have a track each, because on some devices those of two
// threads can overlap. Any other stream has one.
typedef struct {
  bool is_named;
  Nanoseconds free_from;
} DeviceTrack;

static struct {
  enum { OFF, WANTED, OPEN } state;
  long process;
  unsigned thread_count;
  Nanoseconds last_written, next_flush;
  DeviceTrack tracks[DEVICE_TRACKS * MAX_DEVICES];
  size_t used;
} trace;

static char buffer[BUFFER_BYTES];
static _Thread_local unsigned thread_track; // 0 until it has been named

// ---- JSON ----

__attribute__((format(printf, 1, 2))) static void put(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(buffer + trace.used, BUFFER_BYTES - trace.used, format, arguments);
  va_end(arguments);
  trace.used += length > 0 ? (size_t)length : 0;
}

// Inside a string.
static void put_text(const char *text) {
  for (size_t i = 0; i < MAX_NAME_BYTES && text[i];) {
    Character character = first_character(&text[i]);
    if (!character.is_plain || text[i] == '"' || text[i] == '\\') {
      put("\\u%04x", character.code);
    } else {
      memcpy(buffer + trace.used, &text[i], character.length);
      trace.used += character.length;
    }
    i += character.length;
  }
}

// In microseconds. %f would heed the program's locale.
static void put_time(const char *key, Nanoseconds time) {
  put(",\"%s\":%" PRId64 ".%03d", key, time / MICROSECOND, (int)(time % MICROSECOND));
}

// ---- Events ----

static void write_buffer(void) {
  if (trace.state == OPEN && !trace_file_write(buffer, trace.used)) {
    trace.state = OFF;
  }
  trace.used = 0;
}

static void begin_event(char phase, unsigned track) {
  if (trace.used > BUFFER_BYTES - MAX_EVENT_BYTES) {
    write_buffer();
  }
  put("{\"ph\":\"%c\",\"pid\":%ld,\"tid\":%u", phase, trace.process, track);
}

static void put_name(const char *first, const char *second) {
  put("\"name\":\"");
  put_text(first);
  if (second) {
    put(" ");
    put_text(second);
  }
  put("\"");
}

static void put_flow(const char *direction, Flow flow) {
  if (flow != NO_FLOW) {
    put(",\"bind_id\":\"0x%" PRIx64 "\",\"flow_%s\":true",
        ((Flow)trace.process << FLOW_BITS) + flow, direction);
  }
}

static void end_event(void) {
  put("}" TRACE_SEPARATOR);
}

static void name_track(const char *kind, unsigned track, const char *first, const char *second) {
  begin_event('M', track);
  put(",\"name\":\"%s_name\",\"args\":{", kind);
  put_name(first, second);
  put("}");
  end_event();
}

static const char *program_name(void) {
#ifdef __APPLE__
  return getprogname();
#else
  return program_invocation_short_name;
#endif
}

// Says whether events are wanted. A program that queues little still gets its events written, in
// case it is killed.
static bool prepare(Nanoseconds now) {
  if (trace.state == WANTED) {
    trace.state = trace_file_open() ? OPEN : OFF;
    trace.process = getpid();
    put("[\n");
    name_track("process", 0, program_name(), NULL);
  }
  if (trace.state == OPEN && now - trace.last_written > SECOND) {
    write_buffer();
    trace.last_written = now;
  }
  return trace.state == OPEN;
}

static unsigned track_of_thread(void) {
  if (thread_track == 0) {
    thread_track = FIRST_THREAD_TRACK + trace.thread_count++;
    char name[THREAD_NAME_BYTES] = "";
    pthread_getname_np(pthread_self(), name, sizeof name);
    name_track("thread", thread_track, "thread", *name ? name : NULL);
  }
  return thread_track;
}

void trace_start(const char *path_pattern) {
  trace_file_choose(path_pattern);
  trace.state = WANTED;
}

void trace_restart_in_child(void) {
  memset(&trace, 0, sizeof trace);
  thread_track = 0;
  trace.state = trace_file_leave_to_parent() ? WANTED : OFF;
}

void trace_flush(Urgency urgency) {
  if (trace.state != OPEN || trace.used == 0) {
    return;
  }
  Nanoseconds now = host_time();
  if (urgency == FLUSH_UNLESS_FREQUENT) {
    if (now < trace.next_flush) {
      return;
    }
    Nanoseconds earliest = now - (Nanoseconds)FLUSH_BURST * FLUSH_SPACING;
    trace.next_flush = (trace.next_flush > earliest ? trace.next_flush : earliest) + FLUSH_SPACING;
  }
  write_buffer();
  trace.last_written = now;
}

// The last separator may be in a pipe already. So an event that changes nothing follows it.
void trace_finish(void) {
  if (trace.state == OPEN) {
    name_track("process", 0, program_name(), NULL);
    trace.used -= strlen(TRACE_SEPARATOR);
    put(TRACE_END);
    write_buffer();
    trace_file_close();
  }
  trace.state = OFF;
}

void trace_call(const char *verb, const char *subject, Nanoseconds began, Flow flow) {
  Nanoseconds now = host_time();
  if (prepare(now)) {
    begin_event('X', track_of_thread());
    put(",\"cat\":\"call\",");
    put_name(verb, subject);
    put_time("ts", began);
    put_time("dur", now - began);
    put_flow("out", flow);
    end_event();
  }
}

void trace_range_begins(const char *name, Nanoseconds time) {
  if (prepare(time)) {
    begin_event('B', track_of_thread());
    put(",\"cat\":\"range\",");
    put_name(name, NULL);
    put_time("ts", time);
    end_event();
  }
}

void trace_range_ends(Nanoseconds time) {
  if (prepare(time)) {
    begin_event('E', track_of_thread());
    put_time("ts", time);
    end_event();
  }
}

static unsigned track_of_work(const Device *device, unsigned stream_number, const Work *work) {
  unsigned stream_track = (stream_number - 1) % STREAM_TRACKS;
  unsigned index = DEVICE_TRACKS * (unsigned)device->index +
                   (stream_number > 0 ? 2 + stream_track : !work->variant);
  if (!trace.tracks[index].is_named) {
    char stream[sizeof "stream 4294967295 on"];
    snprintf(stream, sizeof stream, "stream %u on", stream_track + 1);
    const char *kind = work->variant ? "kernels on" : "copies on";
    char name[2 * DEVICE_NAME_BYTES];
    snprintf(name, sizeof name, DEVICE_FORMAT, DEVICE_ARGUMENTS(device));
    name_track("thread", index + 1, stream_number > 0 ? stream : kind, name);
    trace.tracks[index].is_named = true;
  }
  return index + 1;
}

static void put_details(const Work *work) {
  if (!work->variant) {
    put(",\"args\":{\"bytes\":%zu}", work->bytes);
    return;
  }
  put(",\"args\":{\"variant\":\"");
  put_text(work->variant);
  put("\",\"grid\":\"%ux%ux%u\",\"block\":\"%ux%ux%u\",\"shared_bytes\":%zu}", work->grid.x,
      work->grid.y, work->grid.z, work->block.x, work->block.y, work->block.z, work->bytes);
}

void trace_work(const Device *device, unsigned stream_number, const Work *work, Nanoseconds start,
                Nanoseconds duration, Flow flow) {
  if (!prepare(start)) {
    return;
  }
  unsigned track = track_of_work(device, stream_number, work);
  Nanoseconds *free_from = &trace.tracks[track - 1].free_from;
  start = start > *free_from ? start : *free_from;
  *free_from = start + duration + SLICE_GAP;
  begin_event('X', track);
  put(",\"cat\":\"%s\",", work->variant ? "kernel" : "copy");
  put_name(work->name, NULL);
  put_time("ts", start);
  put_time("dur", duration);
  put_flow("in", flow);
  put_details(work);
  end_event();
}
