// A halo update: pack, copy to the host if need be, swap messages, copy back, and unpack.
#include "libs/errors.h"
#include "libs/grid/exchange.h"
#include "libs/grid/fields.h"
#include "libs/grid/handles.h"

#include "kernels.h"

static gpucc_status move(const Launch *launch, gpucc_stream stream) {
  gpucc_config config = {
      .grid = {.x = launch->blocks}, .block = {.x = PIECE_BLOCK_THREADS}, .stream = stream};
  return launch->count > 0 ? grid_move_halos_launch(config, launch->table, launch->count)
                           : GPUCC_OK;
}

gpucc_status exchange_load_kernel(Exchange *exchange) {
  if (exchange->pack.count == 0) {
    return GPUCC_OK;
  }
  gpucc_config config = {
      .grid = {.x = 1}, .block = {.x = PIECE_BLOCK_THREADS}, .stream = exchange->stream};
  TRY(grid_move_halos_launch(config, exchange->pack.table, 0));
  return gpucc_stream_sync(exchange->stream);
}

static gpucc_status stage(Exchange *exchange, char *to, const char *from, Span span,
                          gpucc_stream stream) {
  if (!exchange->staging) {
    return GPUCC_OK;
  }
  return gpucc_copy_async(to + span.start, from + span.start, span.end - span.start, stream);
}

// The kernel finds the fields in a table, where the runtime's checks of a launch do not look.
static gpucc_status check_fields_remain(Exchange *exchange) {
  for (size_t i = 0; i < exchange->count; i++) {
    char *data = NULL;
    TRY(field_check_nth(exchange->grid, exchange->fields, i, &data));
  }
  return GPUCC_OK;
}

static gpucc_status prepare(Exchange *exchange, gpucc_stream *stream) {
  if (exchange->follower) {
    return INVALID("the exchange's last update has begun and not ended");
  }
  TRY(grid_resolve_stream(exchange->grid, stream));
  return exchange->stream ? check_fields_remain(exchange) : GPUCC_OK;
}

// On another stream a copy could get behind the user's next kernel, unless the device has engines
// for it. Either way it follows the last update's unpacking.
static gpucc_status copy_out(Exchange *exchange, gpucc_stream stream) {
  if (exchange->staging && exchange->has_copy_engines) {
    TRY(gpucc_event_record(exchange->ready, stream));
    stream = exchange->stream;
    TRY(gpucc_stream_wait(stream, exchange->ready));
  } else {
    TRY(gpucc_stream_wait(stream, exchange->done));
  }
  TRY(stage(exchange, exchange->staging, exchange->buffer, exchange->outgoing, stream));
  return gpucc_event_record(exchange->done, stream);
}

// Only the user's own stream surely runs the packing before the work that is to overlap.
static gpucc_status begin(Exchange *exchange, gpucc_stream stream) {
  TRY(prepare(exchange, &stream));
  exchange->follower = stream;
  TRY(move(&exchange->pack, stream));
  return exchange->parcel_count > 0 ? copy_out(exchange, stream) : GPUCC_OK;
}

// Once the messages can go, the last update's unpacking is over, and the incoming buffers are free.
static gpucc_status swap_and_unpack(Exchange *exchange) {
  TRY(gpucc_event_sync(exchange->done));
  gpucc_status status =
      team_swap(&exchange->grid->team, exchange->number, exchange->parcels, exchange->parcel_count);
  exchange->is_abandoned = status != GPUCC_OK;
  TRY(status);
  TRY(stage(exchange, exchange->buffer, exchange->staging, exchange->incoming, exchange->stream));
  TRY(move(&exchange->unpack, exchange->stream));
  return gpucc_event_record(exchange->done, exchange->stream);
}

static gpucc_status end(Exchange *exchange) {
  gpucc_stream follower = exchange->follower;
  if (!follower) {
    return INVALID("the update that is to end has not begun");
  }
  exchange->follower = NULL;
  if (exchange->parcel_count == 0) {
    return GPUCC_OK;
  }
  TRY(check_fields_remain(exchange));
  TRY(swap_and_unpack(exchange));
  return gpucc_stream_wait(follower, exchange->done);
}

// A destroyed exchange spoils its grid, since the neighbours may be waiting for this rank.
static gpucc_status find_usable(gpucc_grid_exchange handle, Exchange **exchange) {
  Grid *grid = NULL;
  TRY(find_grid_of_exchange(handle, &grid));
  TRY(team_check(&grid->team));
  gpucc_status status = find_exchange(grid, handle, exchange);
  team_spoil(&grid->team, status);
  return status;
}

gpucc_status gpucc_grid_update_begin(gpucc_grid_exchange exchange, gpucc_stream stream) {
  Exchange *state = NULL;
  TRY(find_usable(exchange, &state));
  return team_spoil(&state->grid->team, begin(state, stream));
}

gpucc_status gpucc_grid_update_end(gpucc_grid_exchange exchange) {
  Exchange *state = NULL;
  TRY(find_usable(exchange, &state));
  return team_spoil(&state->grid->team, end(state));
}

gpucc_status gpucc_grid_update(gpucc_grid_exchange exchange, gpucc_stream stream) {
  TRY(gpucc_grid_update_begin(exchange, stream));
  return gpucc_grid_update_end(exchange);
}
