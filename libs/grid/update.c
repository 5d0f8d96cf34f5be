// A halo update: pack, copy to the host if need be, swap messages, copy back, and unpack.
#include "libs/grid/errors.h"
#include "libs/grid/exchange.h"
#include "libs/grid/fields.h"

#include "kernels.h"

static gpucc_status move(const Moves *moves, gpucc_stream stream) {
  gpucc_config config = {
      .grid = {.x = moves->blocks}, .block = {.x = PIECE_BLOCK_THREADS}, .stream = stream};
  return moves->count > 0 ? grid_move_halos_launch(config, moves->pieces, moves->count) : GPUCC_OK;
}

gpucc_status exchange_load_kernel(gpucc_grid_exchange exchange) {
  if (exchange->plan.pack.count == 0) {
    return GPUCC_OK;
  }
  gpucc_config config = {
      .grid = {.x = 1}, .block = {.x = PIECE_BLOCK_THREADS}, .stream = exchange->stream};
  TRY(grid_move_halos_launch(config, exchange->plan.pack.pieces, 0));
  return gpucc_stream_sync(exchange->stream);
}

static gpucc_status stage(gpucc_grid_exchange exchange, char *to, const char *from, Span span) {
  if (!exchange->staging) {
    return GPUCC_OK;
  }
  return gpucc_copy_async(to + span.start, from + span.start, span.end - span.start,
                          exchange->stream);
}

// The kernel finds the fields in a table, where the runtime's checks of a launch do not look.
static gpucc_status check_fields_remain(gpucc_grid_exchange exchange) {
  for (size_t i = 0; i < exchange->count; i++) {
    char *data = NULL;
    TRY(field_check_nth(exchange->grid, exchange->fields, i, &data));
  }
  return GPUCC_OK;
}

static gpucc_status prepare(gpucc_grid_exchange exchange, gpucc_stream *stream) {
  if (exchange->follower) {
    return INVALID("the exchange's last update has begun and not ended");
  }
  TRY(grid_resolve_stream(exchange->grid, stream));
  return exchange->stream ? check_fields_remain(exchange) : GPUCC_OK;
}

static gpucc_status begin(gpucc_grid_exchange exchange, gpucc_stream stream) {
  TRY(prepare(exchange, &stream));
  exchange->follower = stream;
  if (!exchange->stream) {
    return GPUCC_OK;
  }
  TRY(gpucc_event_record(exchange->ready, stream));
  TRY(gpucc_stream_wait(exchange->stream, exchange->ready));
  TRY(move(&exchange->plan.pack, exchange->stream));
  TRY(stage(exchange, exchange->staging, exchange->buffer, exchange->plan.outgoing));
  return gpucc_event_record(exchange->done, exchange->stream);
}

// The packing follows the last update's unpacking, so after it the incoming buffers are free too.
static gpucc_status swap_and_unpack(gpucc_grid_exchange exchange) {
  TRY(gpucc_event_sync(exchange->done));
  gpucc_status status = team_swap(&exchange->grid->team, exchange->number, exchange->parcels,
                                  exchange->plan.peer_count);
  exchange->is_abandoned = status != GPUCC_OK;
  TRY(status);
  TRY(stage(exchange, exchange->buffer, exchange->staging, exchange->plan.incoming));
  TRY(move(&exchange->plan.unpack, exchange->stream));
  return gpucc_event_record(exchange->done, exchange->stream);
}

static gpucc_status end(gpucc_grid_exchange exchange) {
  gpucc_stream follower = exchange->follower;
  if (!follower) {
    return INVALID("the update that is to end has not begun");
  }
  exchange->follower = NULL;
  if (exchange->plan.peer_count > 0) {
    TRY(check_fields_remain(exchange));
    TRY(swap_and_unpack(exchange));
  }
  return exchange->stream ? gpucc_stream_wait(follower, exchange->done) : GPUCC_OK;
}

static gpucc_status update(gpucc_grid_exchange exchange, gpucc_stream stream) {
  // Without messages there is no buffer to guard, so one launch on the user's stream does it all.
  if (exchange->plan.peer_count == 0) {
    TRY(prepare(exchange, &stream));
    return move(&exchange->plan.pack, stream);
  }
  TRY(begin(exchange, stream));
  return end(exchange);
}

static gpucc_status check_exchange(gpucc_grid_exchange exchange) {
  return exchange ? team_check(&exchange->grid->team) : INVALID("the exchange is null");
}

gpucc_status gpucc_grid_update(gpucc_grid_exchange exchange, gpucc_stream stream) {
  TRY(check_exchange(exchange));
  return team_spoil(&exchange->grid->team, update(exchange, stream));
}

gpucc_status gpucc_grid_update_begin(gpucc_grid_exchange exchange, gpucc_stream stream) {
  TRY(check_exchange(exchange));
  return team_spoil(&exchange->grid->team, begin(exchange, stream));
}

gpucc_status gpucc_grid_update_end(gpucc_grid_exchange exchange) {
  TRY(check_exchange(exchange));
  return team_spoil(&exchange->grid->team, end(exchange));
}
