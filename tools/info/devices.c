// The report on this machine.
#include "tools/info/devices.h"

#include "runtime/devices.h"
#include "support/diagnostic.h"
#include "support/escape.h"
#include "support/text.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { MEBIBYTE = 1024 * 1024 };

static const gpucc_device_info *info_of(int index) {
  const gpucc_device_info *info = NULL;
  gpucc_get_device_info(index, &info);
  return info;
}

static const LeftOut *first_left_out(const DriverReport *report) {
  return report->driver->left_out ? report->driver->left_out() : NULL;
}

static const char *left_out_json(const DriverReport *report) {
  Strings devices = {0};
  for (const LeftOut *device = first_left_out(report); device; device = device->next) {
    PUSH(devices, format("{\"name\": %s, \"reason\": %s}", json_string(device->name),
                         json_string(format("it %s", device->reason))));
  }
  return join(&devices, ", ");
}

static void print_text(const DriverReport *reports, size_t report_count) {
  printf("gpucc %s, fat binary format %d\n\nBack ends:\n", gpucc_version(), FATBIN_VERSION);
  for (const DriverReport *report = reports; report < reports + report_count; report++) {
    int count = report->device_count;
    printf("  %-6s %s\n", report->driver->name,
           count > 0 ? format("%d device%s", count, count == 1 ? "" : "s")
                     : format("missing: %s", report->absence));
    // Without any device, the reasons are part of the message above.
    for (const LeftOut *device = first_left_out(report); device && count > 0;
         device = device->next) {
      printf("         left out %s: it %s\n", device->name, device->reason);
    }
  }
  for (int i = 0; i < gpucc_device_count(); i++) {
    const gpucc_device_info *info = info_of(i);
    printf("\nDevice %d: %s\n"
           "  back end %s, --target=%s\n"
           "  %zu MiB of memory, %u compute units\n"
           "  a block: up to %u threads, %ux%ux%u, with %zu bytes of shared memory\n"
           "  a grid: up to %ux%ux%u blocks\n",
           i, info->name, info->backend, info->target, info->memory_bytes / MEBIBYTE,
           info->compute_units, info->max_block_threads, info->max_block.x, info->max_block.y,
           info->max_block.z, info->max_shared_bytes, info->max_grid.x, info->max_grid.y,
           info->max_grid.z);
  }
}

static const char *json_truth(bool value) {
  return value ? "true" : "false";
}

static void print_json(const DriverReport *reports, size_t report_count) {
  Strings backends = {0};
  for (const DriverReport *report = reports; report < reports + report_count; report++) {
    PUSH(backends,
         format("\n  {\"name\": %s, \"devices\": %d, \"missing\": %s, \"left_out\": [%s]}",
                json_string(report->driver->name), report->device_count,
                report->device_count > 0 ? "null" : json_string(report->absence),
                left_out_json(report)));
  }
  Strings devices = {0};
  for (int i = 0; i < gpucc_device_count(); i++) {
    const gpucc_device_info *info = info_of(i);
    PUSH(devices,
         format("\n  {\"index\": %d, \"name\": %s, \"backend\": %s, \"target\": %s, "
                "\"memory_bytes\": %zu, \"compute_units\": %u, \"max_block_threads\": %u, "
                "\"max_block\": [%u, %u, %u], \"max_grid\": [%u, %u, %u], "
                "\"max_shared_bytes\": %zu, \"is_gpu\": %s, \"ordinal\": %d, "
                "\"has_managed_memory\": %s, \"reaches_pinned_memory\": %s}",
                i, json_string(info->name), json_string(info->backend), json_string(info->target),
                info->memory_bytes, info->compute_units, info->max_block_threads, info->max_block.x,
                info->max_block.y, info->max_block.z, info->max_grid.x, info->max_grid.y,
                info->max_grid.z, info->max_shared_bytes, json_truth(info->is_gpu), info->ordinal,
                json_truth(info->has_managed_memory), json_truth(info->reaches_pinned_memory)));
  }
  printf("{\"version\": %s, \"format_version\": %d,\n \"backends\": [%s],\n \"devices\": [%s]}\n",
         json_string(gpucc_version()), FATBIN_VERSION, join(&backends, ","), join(&devices, ","));
}

static bool check_for_devices(void) {
  fflush(stdout);
  return gpucc_device_count() > 0 || report_error(NOWHERE, "%s", gpucc_last_error());
}

bool print_devices(bool as_json) {
  size_t count = 0;
  const DriverReport *reports = driver_reports(&count);
  (as_json ? print_json : print_text)(reports, count);
  return check_for_devices();
}

// gpucc reads both streams as the list of targets, and drivers print warnings as they start.
static void open_drivers_quietly(void) {
  int original = dup(STDERR_FILENO);
  int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  bool is_quiet = original >= 0 && nowhere >= 0 && dup2(nowhere, STDERR_FILENO) >= 0;
  gpucc_device_count();
  if (is_quiet) {
    dup2(original, STDERR_FILENO);
  }
  if (original >= 0) {
    close(original);
  }
  if (nowhere >= 0) {
    close(nowhere);
  }
}

bool print_device_targets(void) {
  open_drivers_quietly();
  Strings printed = {0};
  for (int i = 0; i < gpucc_device_count(); i++) {
    if (!strings_contain(&printed, info_of(i)->target)) {
      PUSH(printed, info_of(i)->target);
      puts(info_of(i)->target);
    }
  }
  return check_for_devices();
}
