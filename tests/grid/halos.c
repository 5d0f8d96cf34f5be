// Usage: halos [large | device | ensemble]
// Checks splits, halo updates, boxes and gathering on any number of ranks. Each byte of a field is
// a function of its global place, so each rank can work out alone what it must hold.
#include "kernels.h"
#include "tests/run/harness.h"

#include <gpucc/grid.h>

#include <math.h>

enum { AXES = GPUCC_GRID_AXES, MAX_FIELDS = 4, POISON = 0xee, NO_HALO = GPUCC_GRID_NO_HALO };

typedef struct {
  gpucc_grid_config config;
  gpucc_grid_field fields[MAX_FIELDS]; // up to one without a size
  unsigned flags;
  bool has_own_memory;
} Case;

// A case under way.
typedef struct {
  Case c;
  gpucc_grid grid;
  const gpucc_grid_info *info;
  int count;
  int round; // it changes all values
} Trial;

static int rank;
static int ranks;
static char where[64];

#define WANT(condition) EXPECT(condition, "in %s, on rank %d, not %s", where, rank, #condition)

static void *zeros(size_t bytes) {
  void *memory = calloc(bytes + 1, 1);
  WANT(memory);
  return memory;
}

static const gpucc_device_info *current_device(void) {
  const gpucc_device_info *device = NULL;
  OK(gpucc_get_device_info(gpucc_get_device(), &device));
  return device;
}

static bool is_on(const char *backend) {
  return strcmp(current_device()->backend, backend) == 0;
}

// ---- What the manual promises ----

static int cells(const Trial *trial, int axis) {
  return trial->c.config.size[axis] ? trial->c.config.size[axis] : 1;
}

static int halo(const Trial *trial, int axis) {
  int width = trial->c.config.halo[axis];
  if (trial->c.config.size[axis] == 0 || width == NO_HALO) {
    return 0;
  }
  return width ? width : 1;
}

static bool is_periodic(const Trial *trial, int axis) {
  return trial->c.config.is_periodic[axis];
}

static int points(const Trial *trial, const gpucc_grid_field *field, int axis) {
  return cells(trial, axis) + (is_periodic(trial, axis) ? 0 : field->stagger[axis]);
}

static bool has_neighbour(const Trial *trial, int axis, int step) {
  int place = trial->info->position[axis] + step;
  return is_periodic(trial, axis) || (place >= 0 && place < trial->info->parts[axis]);
}

static int global_index(const Trial *trial, const gpucc_grid_field *field, int axis, int local) {
  int index = field->layout.first[axis] + local;
  int count = cells(trial, axis);
  return is_periodic(trial, axis) ? (index + count) % count : index;
}

static uint8_t byte_at(const Trial *trial, int field, const int global[AXES], size_t byte) {
  uint64_t mixed = byte;
  const int inputs[] = {trial->round, field, global[0], global[1], global[2]};
  for (size_t i = 0; i < LENGTH(inputs); i++) {
    mixed = (mixed ^ mixed >> 29) * 0x2545f4914f6cdd1d + (unsigned)inputs[i];
  }
  return (mixed * 0x2545f4914f6cdd1d >> 32) % POISON;
}

// ---- The split ----

static void check_layout(const Trial *trial, const gpucc_grid_field *field, int axis) {
  // The cells are dealt out like cards.
  int first = 0;
  int size = 0;
  for (int cell = 0; cell < cells(trial, axis); cell++) {
    first += cell % trial->info->parts[axis] < trial->info->position[axis];
    size += cell % trial->info->parts[axis] == trial->info->position[axis];
  }
  size += has_neighbour(trial, axis, 1) ? 0 : field->stagger[axis];
  WANT(field->layout.first[axis] == first && field->layout.size[axis] == size);
  WANT(field->layout.halo[axis] == halo(trial, axis));
  WANT(field->layout.global_size[axis] == points(trial, field, axis));
}

static void check_parts(const Trial *trial) {
  const int *parts = trial->info->parts;
  const int *position = trial->info->position;
  WANT(trial->info->rank == rank && trial->info->ranks == ranks);
  WANT(parts[0] * parts[1] * parts[2] == ranks);
  WANT((position[2] * parts[1] + position[1]) * parts[0] + position[0] == rank);
  WANT(trial->info->device == gpucc_get_device());
  for (int axis = 0; axis < AXES; axis++) {
    WANT(trial->c.config.parts[axis] == 0 || trial->c.config.parts[axis] == parts[axis]);
    WANT((axis < trial->info->dimensions) == (trial->c.config.size[axis] != 0));
  }
}

static void check_coordinates(const Trial *trial, const gpucc_grid_field *field, int axis) {
  const gpucc_grid_config *config = &trial->c.config;
  const gpucc_grid_layout *layout = &field->layout;
  int count = layout->size[axis] + 2 * halo(trial, axis);
  size_t bytes = count * sizeof(int);
  int *indices = zeros(bytes);
  float *coordinates = zeros(bytes);
  void *buffer = NULL;
  OK(gpucc_alloc(&buffer, 2 * bytes + 1));
  OK(locate_launch(gpucc_cover_1d(count, 64), *layout, axis, buffer, (float *)buffer + count));
  OK(gpucc_copy(indices, buffer, bytes));
  OK(gpucc_copy(coordinates, (float *)buffer + count, bytes));
  OK(gpucc_free(buffer));
  const double within_cell[] = {1, 0.5, 0};
  double spacing = (config->length[axis] != 0 ? config->length[axis] : 1) / cells(trial, axis);
  for (int i = 0; i < count; i++) {
    int local = i - halo(trial, axis);
    int index = global_index(trial, field, axis, local);
    double place = config->origin[axis] + (index + within_cell[field->stagger[axis] + 1]) * spacing;
    WANT(indices[i] == index && gpucc_grid_global_index(layout, axis, local) == index);
    WANT(fabs(gpucc_grid_coordinate(layout, axis, local) - place) < 1e-12);
    WANT(fabs(coordinates[i] - place) < 1e-5);
  }
  free(indices);
  free(coordinates);
}

// ---- Boxes ----

static bool holds(const gpucc_grid_box *box, const int at[AXES]) {
  bool is_inside = true;
  for (int axis = 0; axis < AXES; axis++) {
    is_inside &= at[axis] >= box->first[axis] && at[axis] < box->first[axis] + box->size[axis];
  }
  return is_inside;
}

static int volume(const int size[AXES]) {
  return size[0] * size[1] * size[2];
}

// Gives the indices of a box's nth point.
static void find_point(const gpucc_grid_box *box, int n, int at[AXES]) {
  for (int axis = 0; axis < AXES; axis++) {
    at[axis] = box->first[axis] + n % box->size[axis];
    n /= box->size[axis];
  }
}

static bool is_near_neighbour(const Trial *trial, const int size[AXES], const int at[AXES],
                              int slack_along_x) {
  bool is_near = false;
  for (int axis = 0; axis < AXES; axis++) {
    int width = halo(trial, axis) + (axis == 0 && halo(trial, axis) ? slack_along_x : 0);
    is_near |= has_neighbour(trial, axis, -1) && at[axis] < width;
    is_near |= has_neighbour(trial, axis, 1) && at[axis] >= size[axis] - width;
  }
  return is_near;
}

static void check_boxes(const Trial *trial, const gpucc_grid_field *field) {
  gpucc_grid_boxes boxes;
  OK(gpucc_grid_get_boxes(trial->grid, field, &boxes));
  const int *size = field->layout.size;
  int total = volume(boxes.interior.size);
  for (int i = 0; i < boxes.boundary_count; i++) {
    WANT(volume(boxes.boundary[i].size) > 0 && boxes.boundary[i].first[0] % 32 == 0);
    total += volume(boxes.boundary[i].size);
  }
  WANT(total == volume(size));
  gpucc_grid_box all = {.size = {size[0], size[1], size[2]}};
  for (int n = 0; n < total; n++) {
    int at[AXES];
    find_point(&all, n, at);
    int holders = holds(&boxes.interior, at);
    WANT(holders ? !is_near_neighbour(trial, size, at, 0) : is_near_neighbour(trial, size, at, 31));
    for (int i = 0; i < boxes.boundary_count; i++) {
      holders += holds(&boxes.boundary[i], at);
    }
    WANT(holders == 1);
  }
}

// ---- Updates ----

static gpucc_pointer_info memory_of(const gpucc_grid_field *field) {
  gpucc_pointer_info memory;
  OK(gpucc_get_pointer_info(field->data, &memory));
  return memory;
}

// A field's whole allocation, where the padding is poison, and so are halos before their update.
static uint8_t *image_of(const Trial *trial, int number, bool is_updated) {
  const gpucc_grid_field *field = &trial->c.fields[number];
  const gpucc_grid_layout *layout = &field->layout;
  gpucc_pointer_info memory = memory_of(field);
  uint8_t *image = memset(zeros(memory.bytes), POISON, memory.bytes);
  uint8_t *data = image + ((char *)field->data - (char *)memory.start);
  gpucc_grid_box box;
  for (int axis = 0; axis < AXES; axis++) {
    int below = is_updated || !has_neighbour(trial, axis, -1) ? halo(trial, axis) : 0;
    int above = is_updated || !has_neighbour(trial, axis, 1) ? halo(trial, axis) : 0;
    box.first[axis] = -below;
    box.size[axis] = below + layout->size[axis] + above;
  }
  for (int n = 0; n < volume(box.size); n++) {
    int at[AXES];
    find_point(&box, n, at);
    ptrdiff_t offset = at[0] + at[1] * layout->row_pitch + at[2] * layout->plane_pitch;
    for (int axis = 0; axis < AXES; axis++) {
      at[axis] = global_index(trial, field, axis, at[axis]);
    }
    for (size_t byte = 0; byte < field->element_bytes; byte++) {
      data[offset * (ptrdiff_t)field->element_bytes + (ptrdiff_t)byte] =
          byte_at(trial, number, at, byte);
    }
  }
  return image;
}

typedef enum { AT_ONCE, IN_HALVES, EACH_APART, ROUNDS } Round;

static void run_update(const Trial *trial, const gpucc_grid_exchange *exchanges,
                       gpucc_stream stream) {
  if (trial->round == AT_ONCE) {
    OK(gpucc_grid_update(exchanges[trial->count], stream));
  } else if (trial->round == IN_HALVES) {
    OK(gpucc_grid_update_begin(exchanges[trial->count], stream));
    OK(gpucc_grid_update_end(exchanges[trial->count]));
  } else {
    for (int i = 0; i < trial->count; i++) {
      OK(gpucc_grid_update_begin(exchanges[(i + rank) % trial->count], stream));
    }
    for (int i = trial->count - 1; i >= 0; i--) {
      OK(gpucc_grid_update_end(exchanges[i]));
    }
  }
}

// The copies are queued from and to pinned memory, so only the stream orders them with the update.
static void check_update(const Trial *trial, const gpucc_grid_exchange *exchanges,
                         gpucc_stream stream) {
  void *pinned[MAX_FIELDS] = {0};
  gpucc_pointer_info memory[MAX_FIELDS] = {0};
  int count = trial->count;
  for (int i = 0; i < count; i++) {
    memory[i] = memory_of(&trial->c.fields[i]);
    OK(gpucc_alloc_pinned(&pinned[i], memory[i].bytes));
    uint8_t *image = image_of(trial, i, false);
    memcpy(pinned[i], image, memory[i].bytes);
    free(image);
  }
  for (int i = 0; i < count; i++) {
    OK(gpucc_copy_async(memory[i].start, pinned[i], memory[i].bytes, stream));
  }
  run_update(trial, exchanges, stream);
  for (int i = 0; i < count; i++) {
    OK(gpucc_copy_async(pinned[i], memory[i].start, memory[i].bytes, stream));
  }
  OK(gpucc_stream_sync(stream));
  for (int i = 0; i < count; i++) {
    uint8_t *image = image_of(trial, i, true);
    EXPECT(memcmp(image, pinned[i], memory[i].bytes) == 0,
           "in %s, on rank %d, field %d is wrong after round %d", where, rank, i, trial->round);
    free(image);
    OK(gpucc_free(pinned[i]));
  }
}

static void check_updates(Trial *trial) {
  // One for each field, and one for all.
  gpucc_grid_exchange exchanges[MAX_FIELDS + 1] = {0};
  for (int i = 0; i <= trial->count; i++) {
    OK(gpucc_grid_exchange_create(&exchanges[i], trial->grid, &trial->c.fields[i % trial->count],
                                  i < trial->count ? 1 : trial->count, trial->c.flags));
  }
  gpucc_stream stream = NULL;
  OK(gpucc_stream_create(&stream, trial->info->device, GPUCC_STREAM_INDEPENDENT));
  for (int round = 0; round < ROUNDS; round++) {
    trial->round = round;
    check_update(trial, exchanges, (round + trial->count) % 2 ? stream : NULL);
  }
  OK(gpucc_stream_destroy(stream));
  OK(gpucc_grid_exchange_destroy(exchanges[0])); // the grid takes the others with it
}

// ---- Gathering ----

static void check_gather(const Trial *trial, int number) {
  const gpucc_grid_field *field = &trial->c.fields[number];
  gpucc_grid_box all = {
      .size = {points(trial, field, 0), points(trial, field, 1), points(trial, field, 2)}};
  int root = (number + 1) % ranks;
  if (rank != root) {
    OK(gpucc_grid_gather(trial->grid, field, root, NULL, 0, NULL));
    return;
  }
  size_t bytes = volume(all.size) * field->element_bytes;
  uint8_t *global = zeros(bytes);
  global[bytes] = POISON;
  OK(gpucc_grid_gather(trial->grid, field, root, global, bytes, NULL));
  for (size_t byte = 0; byte < bytes; byte++) {
    int at[AXES];
    find_point(&all, (int)(byte / field->element_bytes), at);
    WANT(global[byte] == byte_at(trial, number, at, byte % field->element_bytes));
  }
  WANT(global[bytes] == POISON);
  free(global);
}

// ---- The cases ----

// Its pitches and its start are odd, and differ between ranks.
static void place_in_own_memory(const Trial *trial, gpucc_grid_field *field) {
  OK(gpucc_grid_lay_out(trial->grid, field));
  gpucc_grid_layout *layout = &field->layout;
  WANT(layout->row_pitch == layout->size[0] + 2 * halo(trial, 0));
  layout->row_pitch += rank;
  layout->plane_pitch = layout->row_pitch * (layout->size[1] + 2 * halo(trial, 1)) + rank % 2;
  size_t elements = layout->plane_pitch * (layout->size[2] + 2 * halo(trial, 2));
  void *start = NULL;
  OK(gpucc_alloc(&start, elements * field->element_bytes + rank + 1));
  size_t before = gpucc_grid_offset(layout, halo(trial, 0), halo(trial, 1), halo(trial, 2));
  field->data = (char *)start + rank + before * field->element_bytes;
}

static void allocate(const Trial *trial, gpucc_grid_field *field) {
  OK(gpucc_grid_alloc(trial->grid, field));
  WANT((uintptr_t)field->data % 128 == 0);
  WANT(field->layout.row_pitch * field->element_bytes % 128 == 0);
  gpucc_pointer_info memory = memory_of(field);
  uint8_t *copy = zeros(memory.bytes);
  OK(gpucc_copy(copy, memory.start, memory.bytes));
  WANT(memcmp(copy, copy + 1, memory.bytes) == 0);
  free(copy);
}

static void run_case(Case c) {
  Trial trial = {.c = c};
  OK(gpucc_grid_create(&trial.grid, MPI_COMM_WORLD, &c.config));
  trial.info = gpucc_grid_get_info(trial.grid);
  check_parts(&trial);
  WANT(c.config.transport == GPUCC_GRID_AUTOMATIC || trial.info->transport == c.config.transport);
  for (; trial.count < MAX_FIELDS && c.fields[trial.count].element_bytes; trial.count++) {
    gpucc_grid_field *field = &trial.c.fields[trial.count];
    (c.has_own_memory ? place_in_own_memory : allocate)(&trial, field);
    for (int axis = 0; axis < trial.info->dimensions; axis++) {
      check_layout(&trial, field, axis);
      check_coordinates(&trial, field, axis);
    }
    check_boxes(&trial, field);
  }
  WANT(trial.count > 0);
  check_updates(&trial);
  for (int i = 0; i < trial.count; i++) {
    check_gather(&trial, i);
    gpucc_grid_field *field = &trial.c.fields[i];
    OK(c.has_own_memory ? gpucc_free(memory_of(field).start) : gpucc_grid_free(trial.grid, field));
  }
  OK(gpucc_grid_destroy(trial.grid));
}

#define FIELD(bytes, ...)                                                                          \
  {                                                                                                \
    .element_bytes = (bytes), .stagger = { __VA_ARGS__ }                                           \
  }

static void run_chosen_cases(void) {
  const Case cases[] = {
      {.config = {.size = {37}}, .fields = {FIELD(4, 0), FIELD(8, 1), FIELD(2, -1)}},
      {.config = {.size = {25}, .halo = {3}, .is_periodic = {1}, .origin = {-2}, .length = {5}},
       .fields = {FIELD(1, 0), FIELD(4, 1), FIELD(12, -1)}},
      // Each rank has one cell, and the last has no inner face.
      {.config = {.size = {ranks + (ranks == 1), 5}, .parts = {ranks, 1}},
       .fields = {FIELD(4, -1, 0), FIELD(4, 1, -1)}},
      // A halo is all that a neighbour has.
      {.config = {.size = {6, 2 * ranks}, .halo = {1, 2}, .is_periodic = {1, 1}, .parts = {1}},
       .fields = {FIELD(8, 0, 0)}},
      {.config = {.size = {301, 203}, .halo = {2, 1}, .is_periodic = {0, 1}, .length = {3, 2}},
       .fields = {FIELD(4, 0, 0), FIELD(4, 1, 0), FIELD(4, 0, 1), FIELD(3, -1, -1)}},
      {.config = {.size = {21, 19}, .halo = {NO_HALO, 4}, .is_periodic = {1, 1}},
       .fields = {FIELD(16, 0, 0)}},
      {.config = {.size = {9, 8}, .halo = {NO_HALO, NO_HALO}}, .fields = {FIELD(4, 1, 1)}},
      {.config = {.size = {17, 13, 11}, .origin = {1, 2, 3}},
       .fields = {FIELD(8, 0, 0, 0), FIELD(8, 1, 0, 0), FIELD(8, 0, 1, 0), FIELD(8, 0, 0, 1)}},
      {.config = {.size = {70, 45, 41}, .halo = {1, 2, 3}, .is_periodic = {1, 1, 1}},
       .fields = {FIELD(4, 0, 0, 0), FIELD(6, -1, 1, 0)}},
      {.config = {.size = {9, 10, 11}, .is_periodic = {1, 0, 1}},
       .fields = {FIELD(4, 0, 0, 0), FIELD(32, 0, -1, 1)},
       .flags = GPUCC_GRID_SEND_TO_SELF,
       .has_own_memory = true},
  };
  for (size_t i = 0; i < LENGTH(cases); i++) {
    snprintf(where, sizeof where, "case %zu", i);
    Case c = cases[i];
    run_case(c);
    // The CPU's memory goes direct unless told otherwise. Ranks need not agree on that.
    if (is_on("cpu")) {
      c.config.transport = i % 2 && rank % 2 ? GPUCC_GRID_DIRECT : GPUCC_GRID_STAGED;
      run_case(c);
    }
  }
}

// The same sequence on all ranks.
static int random_below(int limit) {
  static uint64_t state = 1;
  state = state * 0x2545f4914f6cdd1d + 1;
  return (int)((state >> 33) % limit);
}

static Case random_case(void) {
  Case c = {.flags = random_below(4) ? 0 : GPUCC_GRID_SEND_TO_SELF};
  c.has_own_memory = random_below(2);
  c.config.transport = random_below(2) ? GPUCC_GRID_STAGED : GPUCC_GRID_AUTOMATIC;
  int dimensions = 1 + random_below(AXES);
  int left = ranks;
  for (int axis = 0; axis < dimensions; axis++) {
    int parts = axis == dimensions - 1 ? left : 1 + random_below(left);
    parts = left % parts == 0 ? parts : 1;
    left /= parts;
    c.config.parts[axis] = parts;
    c.config.halo[axis] = 1 + random_below(3);
    c.config.size[axis] = parts * c.config.halo[axis] + 1 + random_below(7);
    c.config.is_periodic[axis] = random_below(2);
  }
  for (int i = random_below(MAX_FIELDS); i >= 0; i--) {
    c.fields[i].element_bytes = 1 + random_below(16);
    for (int axis = 0; axis < dimensions; axis++) {
      c.fields[i].stagger[axis] = random_below(3) - 1;
    }
  }
  return c;
}

static void check_chosen_parts(gpucc_grid_config config, int x, int y, int z) {
  gpucc_grid grid = NULL;
  OK(gpucc_grid_create(&grid, MPI_COMM_WORLD, &config));
  const int *parts = gpucc_grid_get_info(grid)->parts;
  EXPECT(parts[0] == x && parts[1] == y && parts[2] == z, "the parts are %d x %d x %d", parts[0],
         parts[1], parts[2]);
  OK(gpucc_grid_destroy(grid));
}

static void check_choice_of_parts(void) {
  check_chosen_parts((gpucc_grid_config){.size = {10000, 10}}, ranks, 1, 1);
  check_chosen_parts((gpucc_grid_config){.size = {10, 10000, 10}}, 1, ranks, 1);
  check_chosen_parts((gpucc_grid_config){.size = {10000, 100}, .parts = {1}}, 1, ranks, 1);
  check_chosen_parts((gpucc_grid_config){.size = {100, 100}, .halo = {1, 60}}, ranks, 1, 1);
  if (ranks <= 4) {
    int second = ranks == 4 ? 2 : 1;
    check_chosen_parts((gpucc_grid_config){.size = {60, 60}}, second, ranks / second, 1);
    check_chosen_parts((gpucc_grid_config){.size = {60, 60, 60}}, 1, second, ranks / second);
  }
}

// ---- Overlap ----

static bool is_idle(void) {
  int is_done = true;
  OK(gpucc_stream_query(NULL, &is_done));
  return is_done;
}

// Kernels wait at gates that open only after each half, so a half that waited for one would hang.
// The second fills the device, and so holds up any packing or copy that has got behind it.
static void check_halves_do_not_wait(gpucc_grid_transport transport) {
  gpucc_grid grid = NULL;
  gpucc_grid_config config = {.size = {64, 64}, .is_periodic = {1, 1}, .transport = transport};
  gpucc_grid_field field = {.element_bytes = 4};
  gpucc_grid_exchange exchange = NULL;
  void *pinned = NULL;
  OK(gpucc_grid_create(&grid, MPI_COMM_WORLD, &config));
  OK(gpucc_grid_alloc(grid, &field));
  OK(gpucc_grid_exchange_create(&exchange, grid, &field, 1, GPUCC_GRID_SEND_TO_SELF));
  OK(gpucc_alloc_pinned(&pinned, 2 * sizeof(int)));
  volatile int *gates = pinned;

  // Which of two streams goes first can be a matter of chance.
  enum { TRIES = 4, BLOCKS_PER_UNIT = 64 };
  gpucc_config everywhere = blocks_of(BLOCKS_PER_UNIT * current_device()->compute_units, 1);
  for (int i = 0; i < TRIES; i++) {
    gates[0] = gates[1] = 0;
    OK(wait_at_launch(blocks_of(1, 1), &gates[0]));
    OK(gpucc_grid_update_begin(exchange, NULL));
    OK(wait_at_launch(everywhere, &gates[1]));
    gates[0] = 1;
    OK(gpucc_grid_update_end(exchange));
    WANT(!is_idle());
    gates[1] = 1;
    OK(gpucc_sync());
  }
  OK(gpucc_free(pinned));
  OK(gpucc_grid_destroy(grid));
}

// ---- Other runs ----

static void check_large_gather(gpucc_grid_config config) {
  gpucc_grid grid = NULL;
  gpucc_grid_field field = {.element_bytes = sizeof(long)};
  OK(gpucc_grid_create(&grid, MPI_COMM_WORLD, &config));
  OK(gpucc_grid_alloc(grid, &field));
  const gpucc_grid_layout *layout = &field.layout;
  for (int y = 0; y < layout->size[1]; y++) {
    long first = (long)(layout->first[1] + y) * config.size[0] + layout->first[0];
    long *row = (long *)field.data + y * layout->row_pitch;
    OK(count_from_launch(gpucc_cover_1d(layout->size[0], 256), first, layout->size[0], row));
  }
  long count = rank == 0 ? (long)config.size[0] * config.size[1] : 0;
  long *global = zeros(count * sizeof *global);
  OK(gpucc_grid_gather(grid, &field, 0, global, count * sizeof *global, NULL));
  for (long i = 0; i < count; i++) {
    WANT(global[i] == i);
  }
  free(global);
  OK(gpucc_grid_destroy(grid));
}

// Prints the device that each rank gets, and then the one that it asks for.
static void print_devices(MPI_Comm communicator) {
  int last = gpucc_device_count() - 1;
  int devices[2];
  for (int i = 0; i < 2; i++) {
    gpucc_grid grid = NULL;
    gpucc_grid_config config = {.size = {100}, .device = i ? &last : NULL};
    OK(gpucc_grid_create(&grid, communicator, &config));
    devices[i] = gpucc_grid_get_info(grid)->device;
    WANT(gpucc_get_device() == devices[i]);
    OK(gpucc_grid_destroy(grid));
  }
  printf("rank %d gets %d, or %d\n", rank, devices[0], devices[1]);
}

// The ranks form two grids, in reverse order.
static void check_other_communicator(void) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
  gpucc_grid grid = NULL;
  OK(gpucc_grid_create(&grid, half, &(gpucc_grid_config){.size = {20 + rank % 2}}));
  MPI_Comm_free(&half);
  WANT(gpucc_grid_get_info(grid)->ranks == (ranks + 1 - rank % 2) / 2);
  WANT(gpucc_grid_get_info(grid)->rank == (ranks - 1 - rank) / 2);
  OK(gpucc_grid_destroy(grid));
}

static void run_all(void) {
  enum { RANDOM_CASES = 30 };
  run_chosen_cases();
  for (int i = 0; i < RANDOM_CASES; i++) {
    snprintf(where, sizeof where, "random case %d", i);
    run_case(random_case());
  }
  snprintf(where, sizeof where, "the other checks");
  check_choice_of_parts();
  check_other_communicator();
  // A rank's part takes several chunks.
  check_large_gather((gpucc_grid_config){.size = {100003, 11 * ranks + 1}, .parts = {1}});
  // Elsewhere a running kernel need not see what the host writes.
  const gpucc_device_info *device = current_device();
  if (is_on("cuda") || (!device->is_gpu && device->reaches_pinned_memory)) {
    check_halves_do_not_wait(GPUCC_GRID_AUTOMATIC);
    check_halves_do_not_wait(GPUCC_GRID_STAGED);
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (argc == 1) {
    run_all();
  } else if (strcmp(argv[1], "large") == 0) {
    // The field is just over 2^31 bytes.
    check_large_gather((gpucc_grid_config){.size = {(1 << 28) + 1001, 1}, .halo = {1, NO_HALO}});
  } else {
    print_devices(strcmp(argv[1], "ensemble") == 0 ? MPI_COMM_SELF : MPI_COMM_WORLD);
  }
  MPI_Finalize();
}
