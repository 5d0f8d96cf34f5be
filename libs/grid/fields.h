// The checks of a field that the user hands in.
#ifndef LIBS_GRID_FIELDS_H
#define LIBS_GRID_FIELDS_H

#include "libs/grid/state.h"

// Checks all but the memory.
gpucc_status field_check_layout(Grid *grid, const gpucc_grid_field *field);

// Checks the layout against the grid, and the memory against the layout. `device_data` gets the
// address by which kernels reach the field's data.
gpucc_status field_check(Grid *grid, const gpucc_grid_field *field, char **device_data);

// The same for one of a list, which the message names by its index.
gpucc_status field_check_nth(Grid *grid, const gpucc_grid_field *fields, size_t index,
                             char **device_data);

// Adds what all ranks must agree on about a field.
void field_add_facts(Facts *facts, const gpucc_grid_field *field);

#endif
