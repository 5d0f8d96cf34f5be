// What the two programs share: the command line, errors, progress, and the results.
#ifndef PROGRAM_H
#define PROGRAM_H

#include <gpucc/grid.h>

#include <stdbool.h>

typedef struct {
  int dimensions, size, steps;
  const char *picture;
  bool overlaps, measures_copy;
} Options;

// Starts MPI, and reads the command line over the defaults.
Options start_program(int argc, char **argv, Options defaults);

// Ends the program if the command line is wrong, or asks for help.
Options read_options(char **words, const Options *defaults);

const char *program_name(void);
bool is_first_rank(void);

// Collective.
_Noreturn void leave_together(int status);

// These end the program if a call has failed. A collective call fails on all ranks alike, so for
// that only one of them speaks.
void check(gpucc_status status);
void check_collective(gpucc_status status);

// The time, once all ranks' devices have done their work.
double time_when_done(void);

// These draw a bar, if standard error leads to a terminal.
void find_screen(void);
void show_progress(int steps_done, int steps);

// Collective. Prints the throughput, the error and the checksum. It may overwrite `spare`.
void report(gpucc_grid grid, const Options *options, const gpucc_grid_field *u,
            const gpucc_grid_field *spare, double seconds);

// Collective. Ends the program if the picture could not be written, so that no run is wasted.
void check_picture_path(const char *path);

// Collective. Writes a field of two dimensions as a PPM file.
void write_picture(gpucc_grid grid, const gpucc_grid_field *u, const char *path);

#endif
