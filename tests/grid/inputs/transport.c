// Prints the transport that each back end gets. With -DQUERY, the program itself stands in for an
// MPI that has that query and says yes.
#include "libs/grid/placement.h"

#include <stdio.h>

#ifdef QUERY
int QUERY(void) {
  return 1;
}
#endif

#ifdef MPICH_TYPE
int MPIX_GPU_query_support(int type, int *is_supported) {
  *is_supported = type == MPICH_TYPE;
  return MPI_SUCCESS;
}
#endif

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const char *backends[] = {"cuda", "hip", "opencl", "metal", "cpu"};
  for (size_t i = 0; i < sizeof backends / sizeof *backends; i++) {
    gpucc_grid_transport transport = argc > 1 ? GPUCC_GRID_STAGED : GPUCC_GRID_AUTOMATIC;
    const char *result = "refused";
    if (choose_transport(backends[i], &transport) == GPUCC_OK) {
      result = transport == GPUCC_GRID_DIRECT ? "direct" : "staged";
    }
    printf("%s%s=%s", i ? " " : "", backends[i], result);
  }
  printf("\n");
  MPI_Finalize();
}
