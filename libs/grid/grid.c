// Making and destroying a grid.
#include "libs/errors.h"
#include "libs/grid/exchange.h"
#include "libs/grid/handles.h"
#include "libs/grid/placement.h"

#include <stdlib.h>
#include <string.h>

static Fact real_fact(const char *name, char axis, double value) {
  Fact fact = {.name = name, .axis = axis, .is_opaque = true};
  value += 0.0; // -0 becomes 0
  memcpy(&fact.value, &value, sizeof value);
  return fact;
}

static Facts facts_of(const Split *split) {
  Facts facts = {0};
  add_fact(&facts, (Fact){.name = "the number of dimensions", .value = split->dimensions});
  for (int index = 0; index < AXES; index++) {
    const Axis *axis = &split->axes[index];
    char name = axis_name(index);
    add_fact(&facts, (Fact){.name = "the size", .axis = name, .value = axis->cells});
    add_fact(&facts, (Fact){.name = "the halo", .axis = name, .value = axis->halo});
    add_fact(&facts, (Fact){.name = "periodicity", .axis = name, .value = axis->is_periodic});
    add_fact(&facts, real_fact("the origin", name, axis->origin));
    add_fact(&facts, real_fact("the length", name, axis->length));
  }
  // These come last, since they follow from the others unless they are given.
  for (int index = 0; index < AXES; index++) {
    int parts = split->axes[index].parts;
    add_fact(&facts, (Fact){.name = "the parts", .axis = axis_name(index), .value = parts});
  }
  return facts;
}

static gpucc_status take_device(Grid *grid, const gpucc_grid_config *config, int node_rank) {
  gpucc_grid_info *info = &grid->info;
  if (config->device) {
    info->device = *config->device;
  } else {
    TRY(choose_device(node_rank, &info->device));
  }
  const gpucc_device_info *device = NULL;
  TRY(gpucc_get_device_info(info->device, &device));
  TRY(gpucc_stream_default(&grid->default_stream, info->device));
  info->transport = config->transport;
  return choose_transport(device->backend, &info->transport);
}

static gpucc_status configure(Grid *grid, const gpucc_grid_config *config) {
  int node_rank = 0;
  TRY(team_rank_on_node(&grid->team, local_rank_from_launcher(), &node_rank));
  if (!config) {
    return INVALID("the config is null");
  }
  TRY(split_make(&grid->split, config, grid->team.ranks));
  gpucc_grid_info *info = &grid->info;
  info->dimensions = grid->split.dimensions;
  info->rank = grid->team.rank;
  info->ranks = grid->team.ranks;
  for (int index = 0; index < AXES; index++) {
    info->parts[index] = grid->split.axes[index].parts;
  }
  split_position(&grid->split, info->rank, info->position);
  return take_device(grid, config, node_rank);
}

// `objection` is a failure that the other ranks have yet to hear of.
static gpucc_status set_up(Grid *grid, MPI_Comm communicator, const gpucc_grid_config *config,
                           gpucc_status objection) {
  TRY(team_open(&grid->team, communicator));
  gpucc_status status = configure(grid, config);
  int former_device = gpucc_get_device();
  if (status == GPUCC_OK) {
    status = objection != GPUCC_OK ? objection : gpucc_set_device(grid->info.device);
  }
  Facts facts = facts_of(&grid->split);
  status = team_agree(&grid->team, CALL_CREATE, status, &facts);
  if (status != GPUCC_OK) {
    if (gpucc_get_device() != former_device) {
      gpucc_set_device(former_device);
    }
    return status;
  }
  return team_settle(&grid->team, &grid->split);
}

static void release(Grid *grid) {
  handles_remove(grid);
  team_close(&grid->team);
  if (!team_is_spoilt(&grid->team)) {
    free(grid);
  }
} // NOLINT(clang-analyzer-unix.Malloc): see team.h

// A rank that can have no grid still takes part, so that the others fail too.
static gpucc_status object_to_grid(MPI_Comm communicator, const gpucc_grid_config *config,
                                   gpucc_status objection) {
  Grid stand_in = {0};
  gpucc_status status = set_up(&stand_in, communicator, config, objection);
  team_close(&stand_in.team);
  return status;
}

gpucc_status gpucc_grid_create(gpucc_grid *grid, MPI_Comm communicator,
                               const gpucc_grid_config *config) {
  if (!grid) {
    return object_to_grid(communicator, config, INVALID("the place for the grid is null"));
  }
  *grid = NULL;
  Grid *made = calloc(1, sizeof *made);
  if (!made) {
    return object_to_grid(communicator, config, NO_HOST_MEMORY());
  }
  gpucc_status status = set_up(made, communicator, config, handles_add(made));
  if (status != GPUCC_OK) {
    release(made);
    return status;
  }
  *grid = handle_of_grid(made);
  return GPUCC_OK;
}

static gpucc_status destroy(Grid *grid) {
  gpucc_status status = GPUCC_OK;
  while (grid->exchanges) {
    status = first_failure(status, exchange_destroy(grid->exchanges));
  }
  while (grid->allocations) {
    Allocation *allocation = grid->allocations;
    grid->allocations = allocation->next;
    status = first_failure(status, gpucc_free(allocation->start));
    free(allocation);
  }
  status = team_agree(&grid->team, CALL_DESTROY, status, NULL);
  release(grid);
  return status;
}

gpucc_status gpucc_grid_destroy(gpucc_grid grid) {
  if (!grid) {
    return GPUCC_OK;
  }
  Grid *state = NULL;
  TRY(find_grid(grid, &state));
  return destroy(state);
}

const gpucc_grid_info *gpucc_grid_get_info(gpucc_grid grid) {
  Grid *state = grid_or_null(grid);
  return state ? &state->info : NULL;
}

gpucc_status grid_resolve_stream(Grid *grid, gpucc_stream *stream) {
  if (!*stream) {
    *stream = grid->default_stream;
    return GPUCC_OK;
  }
  int device = 0;
  TRY(gpucc_stream_device(*stream, &device));
  if (device != grid->info.device) {
    return INVALID("the stream is of device %d, and the grid is on device %d", device,
                   grid->info.device);
  }
  return GPUCC_OK;
}
