// Gathers a field on rank 0, and writes it as a picture.
#include "program.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// From blue at -1, through white, to red at 1.
static void put_pixel(FILE *file, float value) {
  int pale = (int)lroundf(255 * (1 - fminf(fabsf(value), 1)));
  putc(value < 0 ? pale : 255, file);
  putc(pale, file);
  putc(value < 0 ? 255 : pale, file);
}

static bool write_file(const char *path, const float *values, int width, int height) {
  FILE *file = fopen(path, "wb");
  if (!file) {
    return false;
  }
  fprintf(file, "P6\n%d %d\n255\n", width, height);
  for (int y = height - 1; y >= 0; y--) {
    for (int x = 0; x < width; x++) {
      put_pixel(file, values[(size_t)y * width + x]);
    }
  }
  bool is_whole = !ferror(file);
  return fclose(file) == 0 && is_whole;
}

// A file gets its name only when it is whole. A pipe, a device or a link is written in place.
static bool is_written_in_place(const char *path) {
  struct stat old;
  return lstat(path, &old) == 0 && !S_ISREG(old.st_mode);
}

typedef struct {
  char path[PATH_MAX + sizeof ".2147483647.part"];
} Draft;

static Draft draft_of(const char *path) {
  Draft draft;
  snprintf(draft.path, sizeof draft.path, "%s.%d.part", path, (int)getpid());
  return draft;
}

static gpucc_status cannot_write(const char *path, int error) {
  return gpucc_set_error(GPUCC_ERROR_SYSTEM, "cannot write %s: %s", path, strerror(error));
}

static gpucc_status save(const char *path, const float *values, int width, int height) {
  Draft draft = draft_of(path);
  if (is_written_in_place(path)
          ? write_file(path, values, width, height)
          : write_file(draft.path, values, width, height) && rename(draft.path, path) == 0) {
    return GPUCC_OK;
  }
  int error = errno;
  remove(draft.path);
  return cannot_write(path, error);
}

// Gives an errno, or 0. A pipe is not opened, since closing it would end its reader.
static int try_path(const char *path) {
  if (!is_written_in_place(path)) {
    Draft draft = draft_of(path);
    int error = write_file(draft.path, NULL, 0, 0) ? 0 : errno;
    remove(draft.path);
    return error;
  }
  struct stat target;
  if (stat(path, &target) != 0) {
    return errno == ENOENT ? 0 : errno; // a link may name a file that is yet to be made
  }
  if (S_ISDIR(target.st_mode)) {
    return EISDIR;
  }
  return access(path, W_OK) == 0 ? 0 : errno;
}

void check_picture_path(const char *path) {
  int error = is_first_rank() ? try_path(path) : 0;
  MPI_Bcast(&error, 1, MPI_INT, 0, MPI_COMM_WORLD);
  check_collective(error == 0 ? GPUCC_OK : cannot_write(path, error));
}

void write_picture(gpucc_grid grid, const gpucc_grid_field *u, const char *path) {
  int width = u->layout.global_size[0];
  int height = u->layout.global_size[1];
  size_t bytes = (size_t)width * height * sizeof(float);
  float *values = gpucc_grid_get_info(grid)->rank == 0 ? malloc(bytes) : NULL;
  check_collective(gpucc_grid_gather(grid, u, 0, values, bytes, NULL));
  if (values) {
    check(save(path, values, width, height));
  }
  free(values);
}
