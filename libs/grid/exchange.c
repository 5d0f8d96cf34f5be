// Making and destroying an exchange. All that can be wrong with its fields is found here, on all
// ranks together, so that an update needs no collective call.
#include "libs/grid/exchange.h"

#include "libs/errors.h"
#include "libs/grid/fields.h"
#include "libs/grid/handles.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// ---- Checking ----

static int64_t hash_kinds(const gpucc_grid_field *fields, size_t count) {
  const uint64_t multiplier = 0x9e3779b97f4a7c15;
  uint64_t hash = 0;
  for (size_t i = 0; i < count; i++) {
    Facts facts = {0};
    field_add_facts(&facts, &fields[i]);
    for (int k = 0; k < facts.count; k++) {
      hash = (hash + (uint64_t)facts.items[k].value + 1) * multiplier;
      hash ^= hash >> 32;
    }
  }
  return (int64_t)hash;
}

static Facts facts_of(const gpucc_grid_field *fields, size_t count) {
  Facts facts = {0};
  add_fact(&facts, (Fact){.name = "the number of fields", .value = (int64_t)count});
  add_fact(&facts, (Fact){.name = "the fields' element sizes or staggers",
                          .is_opaque = true,
                          .value = hash_kinds(fields, count)});
  return facts;
}

static gpucc_status check_arguments(const gpucc_grid_exchange *exchange, const Grid *grid,
                                    const gpucc_grid_field *fields, size_t count, unsigned flags) {
  if (!exchange) {
    return INVALID("the place for the exchange is null");
  }
  if (grid->exchanges_made == UINT32_MAX) {
    return INVALID("the grid has had too many exchanges");
  }
  if (!fields || count == 0) {
    return INVALID("the exchange has no fields");
  }
  if (count > INT_MAX / DIRECTIONS) {
    return INVALID("%zu fields are too many", count);
  }
  if (flags & ~(unsigned)GPUCC_GRID_SEND_TO_SELF) {
    return INVALID("the exchange's flags, %#x, have an unknown one", flags);
  }
  return GPUCC_OK;
}

// Gives copies of the fields with the addresses that kernels use.
static gpucc_status check_fields(Exchange *exchange, gpucc_grid_field *for_kernels) {
  for (size_t i = 0; i < exchange->count; i++) {
    char *data = NULL;
    TRY(field_check_nth(exchange->grid, exchange->fields, i, &data));
    for_kernels[i] = exchange->fields[i];
    for_kernels[i].data = data;
  }
  return GPUCC_OK;
}

// ---- What the device needs ----

static gpucc_status allocate_buffers(Exchange *exchange, size_t bytes) {
  const gpucc_grid_info *info = &exchange->grid->info;
  TRY(gpucc_alloc_on(&exchange->buffer, bytes, info->device, GPUCC_MEMORY_DEVICE));
  // The gaps between boxes are sent too.
  const uint32_t zero = 0;
  if (bytes > 0) {
    TRY(gpucc_fill(exchange->buffer, &zero, sizeof zero, bytes / sizeof zero));
  }
  if (info->transport == GPUCC_GRID_STAGED) {
    TRY(gpucc_alloc_on(&exchange->staging, bytes, info->device, GPUCC_MEMORY_PINNED));
  }
  return GPUCC_OK;
}

static gpucc_status upload(Launch *to, const Moves *from, int device) {
  size_t bytes = from->count * sizeof *from->pieces;
  *to = (Launch){.count = from->count, .blocks = from->blocks};
  TRY(gpucc_alloc_on(&to->table, bytes, device, GPUCC_MEMORY_DEVICE));
  return bytes > 0 ? gpucc_copy_between(device, to->table, GPUCC_HOST, from->pieces, bytes)
                   : GPUCC_OK;
}

static void address_parcels(Exchange *exchange, const Plan *plan) {
  char *buffer = exchange->staging ? exchange->staging : exchange->buffer;
  exchange->outgoing = plan->outgoing;
  exchange->incoming = plan->incoming;
  exchange->parcel_count = plan->peer_count;
  for (int i = 0; i < plan->peer_count; i++) {
    const Peer *peer = &plan->peers[i];
    exchange->parcels[i] = (Parcel){
        .rank = peer->rank,
        .outgoing = buffer + peer->outgoing.start,
        .incoming = buffer + peer->incoming.start,
        .outgoing_bytes = peer->outgoing.end - peer->outgoing.start,
        .incoming_bytes = peer->incoming.end - peer->incoming.start,
    };
  }
}

static gpucc_status open_stream(Exchange *exchange, int device) {
  const gpucc_device_info *info = NULL;
  TRY(gpucc_get_device_info(device, &info));
  exchange->has_copy_engines =
      strcmp(info->backend, "cuda") == 0 || strcmp(info->backend, "hip") == 0;
  TRY(gpucc_stream_create(&exchange->stream, device,
                          GPUCC_STREAM_INDEPENDENT | GPUCC_STREAM_URGENT));
  TRY(gpucc_event_create(&exchange->ready, device, GPUCC_EVENT_UNTIMED));
  return gpucc_event_create(&exchange->done, device, GPUCC_EVENT_UNTIMED);
}

static gpucc_status adopt(Exchange *exchange, const Plan *plan) {
  if (plan->pack.count == 0 && plan->peer_count == 0) {
    return GPUCC_OK;
  }
  int device = exchange->grid->info.device;
  address_parcels(exchange, plan);
  TRY(upload(&exchange->pack, &plan->pack, device));
  TRY(upload(&exchange->unpack, &plan->unpack, device));
  TRY(open_stream(exchange, device));
  return exchange_load_kernel(exchange);
}

// The buffers come first, since the plan has addresses in them.
static gpucc_status equip(Exchange *exchange, const PlanRequest *request) {
  size_t buffer_bytes = 0;
  TRY(plan_measure(request, &buffer_bytes));
  TRY(allocate_buffers(exchange, buffer_bytes));
  Plan plan;
  gpucc_status status = plan_make(&plan, request, exchange->buffer);
  if (status == GPUCC_OK) {
    status = adopt(exchange, &plan);
  }
  plan_free(&plan);
  return status;
}

// ---- The exchange's life ----

static gpucc_status build(Exchange *exchange, const gpucc_grid_field *fields, unsigned flags) {
  size_t count = exchange->count;
  exchange->fields = calloc(count, sizeof *fields);
  gpucc_grid_field *for_kernels = calloc(count, sizeof *fields);
  gpucc_status status = exchange->fields && for_kernels ? GPUCC_OK : NO_HOST_MEMORY();
  if (status == GPUCC_OK) {
    memcpy(exchange->fields, fields, count * sizeof *fields);
    status = check_fields(exchange, for_kernels);
  }
  if (status == GPUCC_OK) {
    PlanRequest request = {.grid = exchange->grid,
                           .fields = for_kernels,
                           .count = count,
                           .sends_to_self = flags & GPUCC_GRID_SEND_TO_SELF};
    status = equip(exchange, &request);
  }
  free(for_kernels);
  return status;
}

static gpucc_status release(Exchange *exchange) {
  gpucc_status status = gpucc_stream_destroy(exchange->stream);
  status = first_failure(status, gpucc_event_destroy(exchange->ready));
  status = first_failure(status, gpucc_event_destroy(exchange->done));
  status = first_failure(status, gpucc_free(exchange->pack.table));
  status = first_failure(status, gpucc_free(exchange->unpack.table));
  if (!exchange->is_abandoned) {
    status = first_failure(status, gpucc_free(exchange->buffer));
    status = first_failure(status, gpucc_free(exchange->staging));
  }
  free(exchange->fields);
  free(exchange);
  return status;
}

gpucc_status gpucc_grid_exchange_create(gpucc_grid_exchange *exchange, gpucc_grid grid,
                                        const gpucc_grid_field *fields, size_t count,
                                        unsigned flags) {
  if (exchange) {
    *exchange = NULL;
  }
  Grid *state = NULL;
  TRY(find_grid(grid, &state));
  gpucc_status status = check_arguments(exchange, state, fields, count, flags);
  if (status != GPUCC_OK) {
    return team_agree(&state->team, CALL_EXCHANGE_CREATE, status, NULL);
  }
  Exchange *made = calloc(1, sizeof *made);
  if (!made) {
    return team_agree(&state->team, CALL_EXCHANGE_CREATE, NO_HOST_MEMORY(), NULL);
  }
  made->grid = state;
  made->count = count;
  Facts facts = facts_of(fields, count);
  status = team_agree(&state->team, CALL_EXCHANGE_CREATE, build(made, fields, flags), &facts);
  if (status != GPUCC_OK) {
    release(made);
    return status;
  }
  made->number = ++state->exchanges_made;
  made->next = state->exchanges;
  state->exchanges = made;
  *exchange = handle_of_exchange(made);
  return GPUCC_OK;
}

gpucc_status exchange_destroy(Exchange *exchange) {
  Exchange **link = &exchange->grid->exchanges;
  while (*link != exchange) {
    link = &(*link)->next;
  }
  *link = exchange->next;
  return release(exchange);
}

gpucc_status gpucc_grid_exchange_destroy(gpucc_grid_exchange exchange) {
  if (!exchange) {
    return GPUCC_OK;
  }
  Grid *grid = NULL;
  Exchange *state = NULL;
  TRY(find_grid_of_exchange(exchange, &grid));
  TRY(find_exchange(grid, exchange, &state));
  return exchange_destroy(state);
}
