// Checks boxes and fills between any places, against the host's own loops. It needs no kernel.
#ifndef TESTS_RUN_TRANSFERS_H
#define TESTS_RUN_TRANSFERS_H

#include "harness.h"

enum { AREA_BYTES = 4096 };

// The kind is unknown for ordinary host memory.
static inline unsigned char *new_area(int device, gpucc_memory_kind kind, size_t bytes) {
  void *area = NULL;
  if (kind == GPUCC_MEMORY_UNKNOWN) {
    area = malloc(bytes);
  } else if (kind == GPUCC_MEMORY_POOL) {
    gpucc_stream stream = NULL;
    OK(gpucc_stream_default(&stream, device));
    OK(gpucc_alloc_async(&area, bytes, stream));
  } else {
    OK(gpucc_alloc_on(&area, bytes, device, kind));
  }
  EXPECT(area, "out of memory");
  return area;
}

static inline void scramble(unsigned char *area, unsigned char *mirror) {
  for (size_t i = 0; i < AREA_BYTES; i++) {
    mirror[i] = (unsigned char)random_bits();
  }
  OK(gpucc_copy(area, mirror, AREA_BYTES));
}

static inline bool area_is(const unsigned char *area, const unsigned char *mirror) {
  unsigned char got[AREA_BYTES];
  OK(gpucc_copy(got, area, AREA_BYTES));
  return memcmp(got, mirror, AREA_BYTES) == 0;
}

static inline size_t or_else(size_t number, size_t usual) {
  return number > 0 ? number : usual;
}

static inline void copy_by_hand(unsigned char *to, const unsigned char *from, gpucc_box box) {
  size_t rows = or_else(box.rows, 1);
  size_t to_pitch = or_else(box.to_row_pitch, box.row_bytes);
  size_t from_pitch = or_else(box.from_row_pitch, box.row_bytes);
  for (size_t z = 0; z < or_else(box.planes, 1); z++) {
    for (size_t y = 0; y < rows; y++) {
      memcpy(to + z * or_else(box.to_plane_pitch, rows * to_pitch) + y * to_pitch,
             from + z * or_else(box.from_plane_pitch, rows * from_pitch) + y * from_pitch,
             box.row_bytes);
    }
  }
}

// A null stream asks for the blocking form.
static inline void check_boxes(unsigned char *to, unsigned char *from, gpucc_stream stream) {
  static const gpucc_box BOXES[] = {
      {NULL, NULL, 1000, .rows = 0},           {NULL, NULL, 16, 5, .planes = 3},
      {NULL, NULL, 8, 9, 1, 40, 0, 24, 0},     {NULL, NULL, 7, 3, 4, 11, 0, 0, 0},
      {NULL, NULL, 12, 4, 3, 16, 96, 20, 200}, {NULL, NULL, 5, 3, 3, 9, 23, 6, 100},
      {NULL, NULL, 4, 1, 6, 0, 64, 999, 12},   {NULL, NULL, 4, 6, 2, 0, 100, 0, 24},
  };
  unsigned char wanted[AREA_BYTES];
  unsigned char source[AREA_BYTES];
  scramble(to, wanted);
  scramble(from, source);
  for (size_t i = 0; i < LENGTH(BOXES); i++) {
    gpucc_box box = BOXES[i];
    size_t offset = box.row_bytes * (i + 1);
    box.to = to + offset;
    box.from = from + 2 * offset;
    OK(stream ? gpucc_copy_box_async(&box, stream) : gpucc_copy_box(&box));
    OK(stream ? gpucc_stream_sync(stream) : GPUCC_OK);
    copy_by_hand(wanted + offset, source + 2 * offset, box);
    EXPECT(area_is(to, wanted), "box %zu is wrong", i);
  }
}

static inline void check_fills(unsigned char *area, gpucc_stream stream) {
  static const struct {
    const char *value;
    size_t bytes, count, offset;
  } FILLS[] = {
      {"a", 1, 1001, 1},
      {"a", 1, 64, 8},
      {"ab", 2, 33, 2},
      {"ab", 2, 32, 3},
      {"abcd", 4, 101, 4},
      {"abcd", 4, 3, 6},
      {"abc", 3, 100, 0},
      {"abcdefgh", 8, 300, 8},
      {"abcdefgh", 8, 1, 0},
      {"abababab", 8, 7, 16},
      {"aaaabbbb", 8, 9, 0},
      {"abcdefghijkl", 12, 77, 4},
      {"\0\0\0\0\0\0\0", 8, 500, 0},
  };
  unsigned char wanted[AREA_BYTES];
  scramble(area, wanted);
  for (size_t i = 0; i < LENGTH(FILLS); i++) {
    char value[16];
    size_t bytes = FILLS[i].bytes;
    unsigned char *to = area + FILLS[i].offset;
    memcpy(value, FILLS[i].value, bytes);
    OK(stream ? gpucc_fill_async(to, value, bytes, FILLS[i].count, stream)
              : gpucc_fill(to, value, bytes, FILLS[i].count));
    memset(value, 0xff, sizeof value);
    OK(stream ? gpucc_stream_sync(stream) : GPUCC_OK);
    for (size_t element = 0; element < FILLS[i].count; element++) {
      memcpy(wanted + FILLS[i].offset + element * bytes, FILLS[i].value, bytes);
    }
    EXPECT(area_is(area, wanted), "fill %zu is wrong", i);
  }
}

// Between every two kinds of memory, with the stream on either device or none.
static inline void check_transfers(int to_device, int from_device) {
  gpucc_stream streams[3] = {NULL};
  OK(gpucc_stream_create(&streams[1], to_device, GPUCC_STREAM_INDEPENDENT));
  OK(gpucc_stream_create(&streams[2], from_device, 0));
  unsigned char *areas[2][GPUCC_MEMORY_POOL + 1];
  for (int side = 0; side < 2; side++) {
    const gpucc_device_info *info = NULL;
    int device = side ? from_device : to_device;
    OK(gpucc_get_device_info(device, &info));
    for (gpucc_memory_kind kind = 0; kind <= GPUCC_MEMORY_POOL; kind++) {
      bool is_missing = kind == GPUCC_MEMORY_MANAGED && !info->has_managed_memory;
      areas[side][kind] = new_area(device, is_missing ? GPUCC_MEMORY_DEVICE : kind, AREA_BYTES);
    }
  }
  for (size_t way = 0; way < LENGTH(streams); way++) {
    for (int to = 0; to <= GPUCC_MEMORY_POOL; to++) {
      for (int from = 0; from <= GPUCC_MEMORY_POOL; from++) {
        check_boxes(areas[0][to], areas[1][from], streams[way]);
      }
      if (to != GPUCC_MEMORY_UNKNOWN && way < 2) {
        check_fills(areas[0][to], streams[way]);
      }
    }
  }
  for (int side = 0; side < 2; side++) {
    OK(gpucc_stream_destroy(streams[1 + side]));
    free(areas[side][GPUCC_MEMORY_UNKNOWN]);
    for (int kind = GPUCC_MEMORY_DEVICE; kind <= GPUCC_MEMORY_POOL; kind++) {
      OK(gpucc_free(areas[side][kind]));
    }
  }
}

#endif
