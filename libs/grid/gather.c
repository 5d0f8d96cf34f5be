// Gathers a field on one rank. It goes in chunks, so that no count is beyond MPI's int, and no rank
// needs a second copy of its part.
#include "libs/errors.h"
#include "libs/grid/fields.h"
#include "libs/grid/handles.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 8 << 20 };

// Along x these count bytes, so that a chunk can be part of a row, or even of an element.
typedef struct {
  size_t first[AXES], size[AXES];
} Chunk;

typedef struct {
  Grid *grid;
  const gpucc_grid_field *field;
  int root;
  char *global;
  gpucc_stream stream;
  char *buffer;
  gpucc_status device_status; // after a failure the messages still go, so that no rank waits
} Gather;

static size_t least(size_t a, size_t b) {
  return a < b ? a : b;
}

static gpucc_status read_from_device(const Gather *gather, const Chunk *chunk) {
  const gpucc_grid_field *field = gather->field;
  size_t row_pitch = (size_t)field->layout.row_pitch * field->element_bytes;
  size_t plane_pitch = (size_t)field->layout.plane_pitch * field->element_bytes;
  size_t offset = chunk->first[2] * plane_pitch + chunk->first[1] * row_pitch + chunk->first[0];
  gpucc_box box = {
      .to = gather->buffer,
      .from = (const char *)field->data + offset,
      .row_bytes = chunk->size[0],
      .rows = chunk->size[1],
      .planes = chunk->size[2],
      .from_row_pitch = row_pitch,
      .from_plane_pitch = plane_pitch,
  };
  TRY(gpucc_copy_box_async(&box, gather->stream));
  return gpucc_stream_sync(gather->stream);
}

static void place(const Gather *gather, const gpucc_grid_layout *owner, const Chunk *chunk) {
  size_t element_bytes = gather->field->element_bytes;
  const char *from = gather->buffer;
  for (size_t z = chunk->first[2]; z < chunk->first[2] + chunk->size[2]; z++) {
    for (size_t y = chunk->first[1]; y < chunk->first[1] + chunk->size[1]; y++) {
      size_t row = (owner->first[2] + z) * owner->global_size[1] + owner->first[1] + y;
      size_t element = row * owner->global_size[0] + owner->first[0];
      memcpy(gather->global + element * element_bytes + chunk->first[0], from, chunk->size[0]);
      from += chunk->size[0];
    }
  }
}

static gpucc_status pass_chunk(Gather *gather, int rank, const gpucc_grid_layout *owner,
                               const Chunk *chunk) {
  Team *team = &gather->grid->team;
  int bytes = (int)(chunk->size[0] * chunk->size[1] * chunk->size[2]);
  if (rank != team->rank) {
    TRY(team_receive(team, rank, gather->buffer, bytes));
  } else if (gather->device_status == GPUCC_OK) {
    gather->device_status = read_from_device(gather, chunk);
  }
  if (team->rank != gather->root) {
    return team_send(team, gather->root, gather->buffer, bytes);
  }
  place(gather, owner, chunk);
  return GPUCC_OK;
}

// Both the root and the rank itself walk through the rank's part.
static gpucc_status pass_part(Gather *gather, int rank) {
  gpucc_grid_layout owner = split_layout(&gather->grid->split, rank, gather->field->stagger);
  size_t size[AXES] = {owner.size[0] * gather->field->element_bytes, owner.size[1], owner.size[2]};
  size_t step[AXES];
  size_t counts[AXES];
  size_t room = CHUNK_BYTES;
  for (int axis = 0; axis < AXES; axis++) {
    if (size[axis] == 0) {
      return GPUCC_OK;
    }
    step[axis] = least(size[axis], room);
    counts[axis] = (size[axis] + step[axis] - 1) / step[axis];
    room /= step[axis];
  }
  for (size_t number = 0; number < counts[0] * counts[1] * counts[2]; number++) {
    Chunk chunk;
    size_t rest = number;
    for (int axis = 0; axis < AXES; axis++) {
      chunk.first[axis] = rest % counts[axis] * step[axis];
      chunk.size[axis] = least(step[axis], size[axis] - chunk.first[axis]);
      rest /= counts[axis];
    }
    TRY(pass_chunk(gather, rank, &owner, &chunk));
  }
  return GPUCC_OK;
}

static gpucc_status pass_parts(Gather *gather) {
  Team *team = &gather->grid->team;
  for (int rank = 0; rank < team->ranks; rank++) {
    if (team->rank == gather->root || team->rank == rank) {
      TRY(pass_part(gather, rank));
    }
  }
  return team_agree(team, CALL_GATHER, gather->device_status, NULL);
}

static gpucc_status check_destination(const Gather *gather, size_t bytes) {
  if (!gather->global) {
    return INVALID("the array to gather in is null");
  }
  const int *size = gather->field->layout.global_size;
  size_t points = (size_t)size[0] * size[1] * size[2];
  if (bytes / gather->field->element_bytes < points) {
    return INVALID("the array to gather in has %zu bytes, and the field has %zu points of %zu",
                   bytes, points, gather->field->element_bytes);
  }
  gpucc_pointer_info memory;
  TRY(gpucc_get_pointer_info(gather->global, &memory));
  if (memory.kind != GPUCC_MEMORY_UNKNOWN && memory.kind != GPUCC_MEMORY_PINNED &&
      memory.kind != GPUCC_MEMORY_MANAGED) {
    return INVALID("the array to gather in is on device %d, and must be on the host",
                   memory.device);
  }
  return GPUCC_OK;
}

static gpucc_status prepare(Gather *gather, size_t bytes, Facts *facts) {
  const gpucc_grid_info *info = &gather->grid->info;
  char *data = NULL;
  TRY(field_check(gather->grid, gather->field, &data));
  if (gather->root < 0 || gather->root >= info->ranks) {
    return INVALID("the root is %d, and there are %d ranks", gather->root, info->ranks);
  }
  if (info->rank == gather->root) {
    TRY(check_destination(gather, bytes));
  }
  TRY(grid_resolve_stream(gather->grid, &gather->stream));
  add_fact(facts, (Fact){.name = "the root", .value = gather->root});
  field_add_facts(facts, gather->field);
  gather->buffer = calloc(CHUNK_BYTES, 1);
  return gather->buffer ? GPUCC_OK : NO_HOST_MEMORY();
}

gpucc_status gpucc_grid_gather(gpucc_grid grid, const gpucc_grid_field *field, int root,
                               void *global, size_t bytes, gpucc_stream stream) {
  Grid *state = NULL;
  TRY(find_grid(grid, &state));
  Gather gather = {.grid = state, .field = field, .root = root, .global = global, .stream = stream};
  Facts facts = {0};
  gpucc_status status = prepare(&gather, bytes, &facts);
  status = first_failure(team_agree(&state->team, CALL_GATHER, status, &facts), status);
  if (status == GPUCC_OK) {
    status = pass_parts(&gather);
    if (team_is_spoilt(&state->team)) {
      return status; // NOLINT(clang-analyzer-unix.Malloc): see team.h
    }
  }
  free(gather.buffer);
  return status;
}
