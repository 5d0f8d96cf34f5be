// Checks the arithmetic of a split among more ranks than a test can start.
#include "libs/grid/split.h"
#include "tests/run/harness.h"

enum { LOG_RANKS = 12, RANKS = 1 << LOG_RANKS, NO_HALO = GPUCC_GRID_NO_HALO };

static void check_parts(int ranks, gpucc_grid_config config, int x, int y, int z) {
  Split split;
  OK(split_make(&split, &config, ranks));
  const Axis *axes = split.axes;
  EXPECT(axes[0].parts == x && axes[1].parts == y && axes[2].parts == z,
         "the parts are %d x %d x %d, not %d x %d x %d", axes[0].parts, axes[1].parts,
         axes[2].parts, x, y, z);
}

static void check_choice_of_parts(void) {
  gpucc_grid_config cube = {.size = {8192, 8192, 8192}, .is_periodic = {1, 1, 1}};
  check_parts(RANKS, cube, 16, 16, 16);
  check_parts(RANKS - 3, cube, 1, 1, RANKS - 3); // a prime
  check_parts(512, cube, 8, 8, 8);
  check_parts(64, cube, 4, 4, 4);
  check_parts(8, cube, 1, 2, 4);
  check_parts(RANKS, (gpucc_grid_config){.size = {9999, 9999}}, 64, 64, 1);
  check_parts(RANKS, (gpucc_grid_config){.size = {6400, 1600, 400}}, 64, 16, 4);
  check_parts(RANKS, (gpucc_grid_config){.size = {512, 512, 512}, .parts = {1}}, 1, 64, 64);
  Split split;
  FAILS(split_make(&split, &(gpucc_grid_config){.size = {63, 65}}, RANKS),
        GPUCC_ERROR_INVALID_VALUE, "too small for 4096 ranks");
}

// An alarm soon reaches all, though each rank tells only a few.
static void check_alarm(gpucc_grid_config config, int failed_rank) {
  Split split;
  OK(split_make(&split, &config, RANKS));
  int heard_in_round[RANKS] = {0};
  heard_in_round[failed_rank] = 1;
  int told = 1;
  for (int round = 1; round <= LOG_RANKS; round++) {
    for (int rank = 0; rank < RANKS; rank++) {
      Ranks listeners = heard_in_round[rank] == round ? split_listeners(&split, rank) : (Ranks){0};
      EXPECT(listeners.count <= MAX_NEIGHBOURS + LOG_RANKS, "%d are told", listeners.count);
      for (int i = 0; i < listeners.count; i++) {
        if (heard_in_round[listeners.items[i]] == 0) {
          heard_in_round[listeners.items[i]] = round + 1;
          told++;
        }
      }
    }
  }
  SAME(told, RANKS);
}

int main(void) {
  check_choice_of_parts();
  check_alarm((gpucc_grid_config){.size = {512, 512, 512}, .is_periodic = {1, 1, 1}}, 0);
  check_alarm((gpucc_grid_config){.size = {RANKS}, .halo = {NO_HALO}}, RANKS - 1);
}
