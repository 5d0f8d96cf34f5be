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
static gpucc_status save(const char *path, const float *values, int width, int height) {
  struct stat old;
  bool is_special = lstat(path, &old) == 0 && !S_ISREG(old.st_mode);
  char draft[PATH_MAX + sizeof ".2147483647.part"];
  snprintf(draft, sizeof draft, "%s.%d.part", path, (int)getpid());
  if (is_special ? write_file(path, values, width, height)
                 : write_file(draft, values, width, height) && rename(draft, path) == 0) {
    return GPUCC_OK;
  }
  gpucc_set_error(GPUCC_ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
  remove(draft);
  return GPUCC_ERROR_SYSTEM;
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
