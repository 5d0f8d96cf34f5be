#include "libs/grid/plan.h"

#include "libs/errors.h"

#include <limits.h>
#include <stdlib.h>

// ---- Boxes ----

// The halo that lies in a direction. Along the axes where that has no step, it spans the rank's own
// points, and those beyond the grid's ends.
static gpucc_grid_box halo_box(Grid *grid, const gpucc_grid_layout *layout, int direction) {
  gpucc_grid_box box;
  for (int axis = 0; axis < AXES; axis++) {
    int step = direction_step(direction, axis);
    int halo = layout->halo[axis];
    if (step != 0) {
      box.first[axis] = step < 0 ? -halo : layout->size[axis];
      box.size[axis] = halo;
      continue;
    }
    int end_halo = layout->is_periodic[axis] ? 0 : halo;
    int position = grid->info.position[axis];
    int below = position == 0 ? end_halo : 0;
    int above = position == grid->info.parts[axis] - 1 ? end_halo : 0;
    box.first[axis] = -below;
    box.size[axis] = below + layout->size[axis] + above;
  }
  return box;
}

// What the neighbour in a direction needs.
static gpucc_grid_box edge_box(Grid *grid, const gpucc_grid_layout *layout, int direction) {
  gpucc_grid_box box = halo_box(grid, layout, direction);
  for (int axis = 0; axis < AXES; axis++) {
    box.first[axis] -= direction_step(direction, axis) * layout->halo[axis];
  }
  return box;
}

static int opposite(int direction) {
  return DIRECTIONS - 1 - direction;
}

// ---- Pieces ----

typedef struct {
  size_t row_bytes, rows, planes;
} Shape;

static Shape shape_of(const gpucc_grid_field *field, gpucc_grid_box box) {
  return (Shape){(size_t)box.size[0] * field->element_bytes, (size_t)box.size[1],
                 (size_t)box.size[2]};
}

static PieceSide in_field(const gpucc_grid_field *field, gpucc_grid_box box) {
  const gpucc_grid_layout *layout = &field->layout;
  ptrdiff_t bytes = (ptrdiff_t)field->element_bytes;
  ptrdiff_t offset = gpucc_grid_offset(layout, box.first[0], box.first[1], box.first[2]);
  return (PieceSide){(char *)field->data + offset * bytes, layout->row_pitch * bytes,
                     layout->plane_pitch * bytes};
}

// Takes room at the end of a span. Each box starts on a word of the widest kind.
static PieceSide in_buffer(char *buffer, Span *span, Shape shape) {
  size_t plane_bytes = shape.row_bytes * shape.rows;
  PieceSide side = {NULL, (ptrdiff_t)shape.row_bytes, (ptrdiff_t)plane_bytes};
  if (buffer) {
    side.start = buffer + span->end;
  }
  span->end += (plane_bytes * shape.planes + WIDEST_WORD - 1) / WIDEST_WORD * WIDEST_WORD;
  return side;
}

static uintptr_t address_bits(PieceSide side) {
  return (uintptr_t)side.start | (uintptr_t)side.row_pitch | (uintptr_t)side.plane_pitch;
}

static gpucc_status add_piece(Moves *moves, PieceSide to, PieceSide from, Shape shape) {
  uintptr_t bits = address_bits(to) | address_bits(from) | shape.row_bytes | WIDEST_WORD;
  size_t word_bytes = bits & -bits;
  size_t words = shape.row_bytes / word_bytes * shape.rows * shape.planes;
  size_t blocks = (words + PIECE_BLOCK_THREADS - 1) / PIECE_BLOCK_THREADS;
  if (words > INT_MAX || moves->blocks + blocks > INT_MAX) {
    return INVALID("a halo of %zu bytes is too large", words * word_bytes);
  }
  if (words > 0 && moves->pieces) {
    moves->pieces[moves->count++] = (Piece){
        .to = to,
        .from = from,
        .word_bytes = (unsigned)word_bytes,
        .row_words = (unsigned)(shape.row_bytes / word_bytes),
        .rows = (unsigned)shape.rows,
        .words = (unsigned)words,
        .first_block = moves->blocks,
    };
    moves->blocks += (unsigned)blocks;
  }
  return GPUCC_OK;
}

typedef enum { PACK, UNPACK, COPY_TO_SELF } Job;

static gpucc_status add_direction(Plan *plan, const PlanRequest *request, Job job, int direction) {
  for (size_t i = 0; i < request->count; i++) {
    const gpucc_grid_field *field = &request->fields[i];
    gpucc_grid_box edge = edge_box(request->grid, &field->layout, direction);
    gpucc_grid_box halo = halo_box(request->grid, &field->layout, opposite(direction));
    Shape shape = shape_of(field, edge);
    PieceSide from =
        job == UNPACK ? in_buffer(plan->buffer, &plan->incoming, shape) : in_field(field, edge);
    PieceSide to =
        job == PACK ? in_buffer(plan->buffer, &plan->outgoing, shape) : in_field(field, halo);
    TRY(add_piece(job == UNPACK ? &plan->unpack : &plan->pack, to, from, shape));
  }
  return GPUCC_OK;
}

// A rank can be a neighbour in several directions. Both ends take the boxes in the order of the
// directions in which they travel.
static gpucc_status add_rank(Plan *plan, const PlanRequest *request, Job job, int rank) {
  Grid *grid = request->grid;
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    int side = job == UNPACK ? opposite(direction) : direction;
    if (split_neighbour(&grid->split, grid->info.rank, side) == rank) {
      TRY(add_direction(plan, request, job, direction));
    }
  }
  return GPUCC_OK;
}

// ---- Messages ----

static gpucc_status add_messages(Plan *plan, const PlanRequest *request, Job job) {
  const Span *all = job == PACK ? &plan->outgoing : &plan->incoming;
  for (Peer *peer = plan->peers; peer < plan->peers + plan->peer_count; peer++) {
    Span *message = job == PACK ? &peer->outgoing : &peer->incoming;
    message->start = all->end;
    TRY(add_rank(plan, request, job, peer->rank));
    message->end = all->end;
    if ((message->end - message->start) / PARCEL_WORD_BYTES > INT_MAX) {
      return INVALID("a message of %zu bytes is too large", message->end - message->start);
    }
  }
  return GPUCC_OK;
}

static bool is_own_neighbour(Grid *grid) {
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    if (split_neighbour(&grid->split, grid->info.rank, direction) == grid->info.rank) {
      return true;
    }
  }
  return false;
}

// A plan without tables and buffer gets only its peers and spans.
static gpucc_status fill_in(Plan *plan, const PlanRequest *request) {
  const Team *team = &request->grid->team;
  for (int i = 0; i < team->neighbours.count; i++) {
    plan->peers[plan->peer_count++].rank = team->neighbours.items[i];
  }
  if (!request->sends_to_self) {
    TRY(add_rank(plan, request, COPY_TO_SELF, team->rank));
  } else if (is_own_neighbour(request->grid)) {
    plan->peers[plan->peer_count++].rank = team->rank;
  }
  TRY(add_messages(plan, request, PACK));
  plan->incoming = (Span){plan->outgoing.end, plan->outgoing.end};
  return add_messages(plan, request, UNPACK);
}

gpucc_status plan_measure(const PlanRequest *request, size_t *buffer_bytes) {
  Plan outline = {0};
  TRY(fill_in(&outline, request));
  *buffer_bytes = outline.incoming.end;
  return GPUCC_OK;
}

gpucc_status plan_make(Plan *plan, const PlanRequest *request, void *buffer) {
  size_t most_pieces = request->count * MAX_NEIGHBOURS;
  *plan = (Plan){.buffer = buffer};
  plan->pack.pieces = calloc(most_pieces, sizeof(Piece));
  plan->unpack.pieces = calloc(most_pieces, sizeof(Piece));
  return plan->pack.pieces && plan->unpack.pieces ? fill_in(plan, request) : NO_HOST_MEMORY();
}

void plan_free(Plan *plan) {
  free(plan->pack.pieces);
  free(plan->unpack.pieces);
}
