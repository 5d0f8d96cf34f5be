// Starting and ending the program.
#include "program.h"

#include <stdio.h>
#include <stdlib.h>

static char name[sizeof "diffusion2d"];
static int rank;

const char *program_name(void) {
  return name;
}

bool is_first_rank(void) {
  return rank == 0;
}

_Noreturn void leave_together(int status) {
  MPI_Finalize();
  exit(status);
}

void check(gpucc_status status) {
  if (status != GPUCC_OK) {
    fprintf(stderr, "%s: %s\n", name, gpucc_last_error());
    exit(1); // and mpirun ends the other ranks
  }
}

void check_collective(gpucc_status status) {
  if (status != GPUCC_OK) {
    if (rank == 0) {
      fprintf(stderr, "%s: %s\n", name, gpucc_last_error());
    }
    leave_together(1);
  }
}

double time_when_done(void) {
  check(gpucc_sync());
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Wtime();
}

Options start_program(int argc, char **argv, Options defaults) {
  snprintf(name, sizeof name, "diffusion%cd", '0' + defaults.dimensions);
  find_screen();
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return read_options(argv + (argc > 0), &defaults);
}
