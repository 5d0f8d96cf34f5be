// Which device a rank takes, and how its halos reach MPI.
#ifndef LIBS_GRID_PLACEMENT_H
#define LIBS_GRID_PLACEMENT_H

#include <gpucc/grid.h>

// The process's number among all that its launcher has started on the node; negative if unknown.
int local_rank_from_launcher(void);

// The ranks of a node go round the devices that are of the first one's kind.
gpucc_status choose_device(int rank_on_node, int *device);

// Turns the config's wish into staged or direct, for a device of this back end.
gpucc_status choose_transport(const char *backend, gpucc_grid_transport *transport);

#endif
