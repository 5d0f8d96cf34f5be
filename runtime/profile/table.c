// Prints the totals. Names come last in a line, so that a long one moves no column.
#include "runtime/profile/table.h"

#include "runtime/devices.h"
#include "runtime/output.h"
#include "runtime/profile/totals.h"
#include "support/utf8.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define HEADINGS "%10s%10s%10s%10s%10s%10s  %s\n"

enum { CELL_BYTES = 32 };

typedef struct {
  char text[CELL_BYTES];
} Cell;

// With four digits, in the largest unit that leaves one before the point. Each unit is a thousand
// of the one before it, and null follows the last.
static Cell scaled(double value, const char *const *units) {
  for (; value >= 999.95 && units[1]; units++) {
    value /= 1000;
  }
  int decimals = (value < 9.9995) + (value < 99.995) + (value < 999.95);
  Cell cell;
  snprintf(cell.text, sizeof cell.text, "%.*f %s", decimals, value, *units);
  return cell;
}

static Cell time_cell(Nanoseconds time) {
  return scaled((double)time / MICROSECOND, (const char *[]){"us", "ms", "s", NULL});
}

static Cell bytes_cell(double bytes) {
  if (bytes >= 1000) {
    return scaled(bytes, (const char *[]){"B", "kB", "MB", "GB", "TB", NULL});
  }
  Cell cell;
  snprintf(cell.text, sizeof cell.text, "%.0f B", bytes);
  return cell;
}

// A name must not drive the terminal.
static void print_name(FILE *out, const char *name) {
  while (*name) {
    Character character = first_character(name);
    if (character.is_plain) {
      fwrite(name, 1, character.length, out);
      name += character.length;
    } else {
      fprintf(out, "\\x%02x", (unsigned char)*name++);
    }
  }
}

static void print_times(FILE *out, const Sums *sums) {
  if (sums->timed == 0) {
    fprintf(out, "%10s%10d%10s%10s%10s  ", "-", 0, "-", "-", "-");
    return;
  }
  fprintf(out, "%10s%10" PRIu64 "%10s%10s%10s  ", time_cell(sums->total).text, sums->timed,
          time_cell(sums->total / (Nanoseconds)sums->timed).text, time_cell(sums->least).text,
          time_cell(sums->most).text);
}

static void end_line(FILE *out, const Sums *sums, const char *remark) {
  if (sums->begun > sums->timed) {
    fprintf(out, " [%" PRIu64 " %s]", sums->begun - sums->timed, remark);
  }
  fputc('\n', out);
}

// The greatest total comes first.
static void sort_children(Row *parent) {
  Row *rest = parent->first_child;
  parent->first_child = NULL;
  while (rest) {
    Row *row = rest;
    rest = row->next_sibling;
    Row **link = &parent->first_child;
    while (*link && (*link)->sums.total > row->sums.total) {
      link = &(*link)->next_sibling;
    }
    row->next_sibling = *link;
    *link = row;
  }
}

// A child of fork has the rows of its parent, with nothing in them.
static bool is_used(const Row *row) {
  const Row *child = row->first_child;
  while (child && !is_used(child)) {
    child = child->next_sibling;
  }
  return child || row->sums.begun > 0;
}

static void print_work(FILE *out, const Row *row, Nanoseconds device_total) {
  const Sums *sums = &row->sums;
  fprintf(out, "%9.1f%%", sums->total > 0 ? 100 * (double)sums->total / (double)device_total : 0);
  print_times(out, sums);
  print_name(out, row->name);
  if (row->variant) {
    fputs(" (", out);
    print_name(out, row->variant);
    fputc(')', out);
  }
  if (sums->bytes > 0) {
    fprintf(out, ": %s", bytes_cell((double)sums->bytes).text);
  }
  if (sums->bytes > 0 && sums->total > 0) {
    fprintf(out, " at %s/s", bytes_cell((double)sums->bytes / (double)sums->total * SECOND).text);
  }
  end_line(out, sums, "not timed");
}

static void print_device(FILE *out, const Device *device) {
  Row *root = totals_of_device(device->index);
  sort_children(root);
  Nanoseconds total = 0;
  for (const Row *row = root->first_child; row; row = row->next_sibling) {
    total += row->sums.total;
  }
  fprintf(out, "gpucc: process %ld used " DEVICE_FORMAT " for %s\n", (long)getpid(),
          DEVICE_ARGUMENTS(device), time_cell(total).text);
  fprintf(out, HEADINGS, "share", "total", "calls", "mean", "min", "max",
          "kernel (variant) or copy");
  for (const Row *row = root->first_child; row; row = row->next_sibling) {
    if (is_used(row)) {
      print_work(out, row, total);
    }
  }
}

static void print_ranges(FILE *out, Row *parent, int indent) {
  sort_children(parent);
  for (Row *row = parent->first_child; row; row = row->next_sibling) {
    if (is_used(row)) {
      fprintf(out, "%10s", time_cell(row->sums.on_devices).text);
      print_times(out, &row->sums);
      fprintf(out, "%*s", indent, "");
      print_name(out, row->name);
      end_line(out, &row->sums, "not ended");
      print_ranges(out, row, indent + 2);
    }
  }
}

static void print_all(FILE *out) {
  Device *device = NULL;
  for (int i = 0; i < devices_so_far(); i++) {
    if (is_used(totals_of_device(i)) && device_at(i, &device) == GPUCC_OK) {
      print_device(out, device);
    }
  }
  if (is_used(totals_of_ranges())) {
    fprintf(out, "gpucc: ranges of process %ld\n", (long)getpid());
    fprintf(out, HEADINGS, "device", "host", "calls", "mean", "min", "max", "range");
    print_ranges(out, totals_of_ranges(), 0);
  }
}

// In one piece, it does not mix with those of other processes.
void table_print(void) {
  char *text = NULL;
  size_t size = 0;
  FILE *memory = open_memstream(&text, &size);
  if (memory) {
    print_all(memory);
  }
  OutputGuard guard = output_begin();
  if (memory && fclose(memory) == 0 && text) {
    fwrite(text, 1, size, stderr);
  } else {
    print_all(stderr);
  }
  fflush(stderr);
  output_end(&guard);
  free(text);
}
