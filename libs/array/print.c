// Prints an array as nested lists, laid out as NumPy does. Only what is shown leaves the device.
#include "libs/array/checks.h"
#include "libs/array/copy.h"
#include "libs/array/host.h"
#include "libs/array/numbers.h"
#include "libs/array/temporary.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_IN_FULL = 1000, EDGE = 3, LINE_WIDTH = 75 };

typedef struct {
  FILE *file;
  const gpucc_array *array;
  gpucc_array shown; // on the host, and shorter than the array where that is elided
  int width;         // of the widest number
  int column;
  bool has_failed;
} Printer;

// ---- Fetching ----

// Copies both ends of each elided axis from this one on.
static gpucc_status copy_corners(gpucc_array to, gpucc_array from, int axis, gpucc_stream stream) {
  while (axis < from.rank && to.shape[axis] == from.shape[axis]) {
    axis++;
  }
  if (axis == from.rank) {
    return copy_array(&to, &from, stream);
  }
  int64_t size = (int64_t)gpucc_type_size(from.type);
  int64_t last_start = from.shape[axis] - EDGE;
  to.shape[axis] = from.shape[axis] = EDGE;
  TRY(copy_corners(to, from, axis + 1, stream));
  to.data = (char *)to.data + EDGE * to.strides[axis] * size;
  from.data = (char *)from.data + last_start * from.strides[axis] * size;
  return copy_corners(to, from, axis + 1, stream);
}

static gpucc_status fetch(const gpucc_array *shown, const gpucc_array *array, gpucc_stream stream) {
  if (is_same_shape(shown, array)) {
    return download_array(shown->data, array, stream);
  }
  gpucc_array corners;
  TRY(temporary_like(&corners, shown, stream));
  gpucc_status status = copy_corners(corners, *array, 0, stream);
  status = status == GPUCC_OK ? download_array(shown->data, &corners, stream) : status;
  return temporary_free(&corners, stream, status);
}

// ---- Writing ----

static NumberText text_at(const gpucc_array *shown, int64_t index) {
  const char *element = (const char *)shown->data + (size_t)index * gpucc_type_size(shown->type);
  return number_text(number_at(element, shown->type), shown->type);
}

static void put(Printer *printer, int width, const char *text) {
  int written = fprintf(printer->file, "%*s", width, text);
  printer->has_failed |= written < 0;
  printer->column += written;
}

// Numbers are parted by a space while the line has room, rows by a line, and planes by two.
static void separate(Printer *printer, int axis, int next_width) {
  int rank = printer->shown.rank;
  if (axis == rank - 1 && printer->column + 1 + next_width <= LINE_WIDTH - rank) {
    put(printer, 0, " ");
    return;
  }
  for (int line = 0; line == 0 || line < rank - 1 - axis; line++) {
    put(printer, 0, "\n");
  }
  printer->column = 0;
  put(printer, axis + 1, "");
}

static void write_list(Printer *printer, int axis, int64_t start) {
  static const char ELLIPSIS[] = "...";
  const gpucc_array *shown = &printer->shown;
  if (axis == shown->rank) {
    put(printer, printer->width, text_at(shown, start).text);
    return;
  }
  put(printer, 0, "[");
  for (int64_t index = 0; index < shown->shape[axis]; index++) {
    if (index == EDGE && shown->shape[axis] < printer->array->shape[axis]) {
      separate(printer, axis, sizeof ELLIPSIS - 1);
      put(printer, 0, ELLIPSIS);
    }
    if (index > 0) {
      separate(printer, axis, printer->width);
    }
    write_list(printer, axis + 1, start + index * shown->strides[axis]);
  }
  put(printer, 0, "]");
}

static gpucc_status write_all(Printer *printer) {
  int64_t count = gpucc_array_count(&printer->shown);
  for (int64_t index = 0; index < count; index++) {
    int width = (int)strlen(text_at(&printer->shown, index).text);
    printer->width = width > printer->width ? width : printer->width;
  }
  flockfile(printer->file);
  if (count > 0) {
    write_list(printer, 0, 0);
  }
  put(printer, 0, count > 0 ? "\n" : "[]\n");
  funlockfile(printer->file);
  return printer->has_failed
             ? FAIL(GPUCC_ERROR_SYSTEM, "cannot write to 'file': %s", strerror(errno))
             : GPUCC_OK;
}

static gpucc_status print(FILE *file, const gpucc_array *array, gpucc_stream stream) {
  if (!file) {
    return INVALID("'file' is null");
  }
  TRY(check_array(array, "array"));
  TRY(resolve_stream(&stream, array->device));
  Printer printer = {.file = file, .array = array, .shown = *array};
  for (int axis = 0; axis < array->rank && gpucc_array_count(array) > MOST_IN_FULL; axis++) {
    printer.shown.shape[axis] = array->shape[axis] > EDGE + EDGE ? EDGE + EDGE : array->shape[axis];
  }
  set_contiguous_strides(&printer.shown);
  printer.shown.data = malloc(bytes_of(&printer.shown) + 1);
  if (!printer.shown.data) {
    return NO_HOST_MEMORY();
  }
  gpucc_status status = fetch(&printer.shown, array, stream);
  status = status == GPUCC_OK ? write_all(&printer) : status;
  free(printer.shown.data);
  return status;
}

gpucc_status gpucc_array_print(FILE *file, const gpucc_array *array, gpucc_stream stream) {
  return NAMED(print(file, array, stream));
}
