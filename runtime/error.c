// The calling thread's error message, and the names of the statuses.
#include "runtime/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[ERROR_BYTES];

static void set_message(const char *format, va_list arguments) {
  char text[ERROR_BYTES];
  vsnprintf(text, sizeof text, format, arguments);
  memcpy(message, text, strlen(text) + 1);
}

void error_set(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  set_message(format, arguments);
  va_end(arguments);
}

gpucc_status gpucc_set_error(gpucc_status status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  set_message(format ? format : "", arguments);
  va_end(arguments);
  return status;
}

Message error_save(void) {
  Message saved;
  memcpy(saved.text, message, strlen(message) + 1);
  return saved;
}

void error_restore(const Message *saved) {
  memcpy(message, saved->text, strlen(saved->text) + 1);
}

void error_append(const char *format, ...) {
  size_t length = strlen(message);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message + length, sizeof message - length, format, arguments);
  va_end(arguments);
}

const char *gpucc_last_error(void) {
  return message;
}

const char *gpucc_status_name(gpucc_status status) {
#define NAME(constant) [constant] = #constant
  static const char *const NAMES[] = {
      NAME(GPUCC_OK),
      NAME(GPUCC_ERROR_INVALID_VALUE),
      NAME(GPUCC_ERROR_NO_DEVICE),
      NAME(GPUCC_ERROR_OUT_OF_MEMORY),
      NAME(GPUCC_ERROR_LAUNCH_SIZE),
      NAME(GPUCC_ERROR_NO_IMAGE),
      NAME(GPUCC_ERROR_NO_KERNEL),
      NAME(GPUCC_ERROR_SIGNATURE),
      NAME(GPUCC_ERROR_KERNEL_FAULT),
      NAME(GPUCC_ERROR_BAD_FATBIN),
      NAME(GPUCC_ERROR_SYSTEM),
      NAME(GPUCC_ERROR_NO_VARIABLE),
      NAME(GPUCC_ERROR_OUT_OF_REACH),
      NAME(GPUCC_ERROR_UNSUPPORTED),
  };
#undef NAME
  return (size_t)status < sizeof NAMES / sizeof *NAMES ? NAMES[status] : "an unknown status";
}

const char *gpucc_version(void) {
  return GPUCC_VERSION;
}
