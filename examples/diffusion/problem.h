// The problem, for the kernels and the host: du/dt is the Laplacian of u, on a periodic unit square
// or cube. At first u is a sum of sine waves, each of which then fades at a known rate.
#ifndef PROBLEM_H
#define PROBLEM_H

// The time step, over the square of the spacing. The scheme is stable up to 1/6.
#define RATE 0.125F

typedef struct {
  float amplitude;
  int periods[3]; // along each axis
} Wave;

enum { WAVE_COUNT = 2 };
static const Wave WAVES[WAVE_COUNT] = {{0.7F, {1, 1, 1}}, {0.3F, {3, 2, 1}}};

#endif
