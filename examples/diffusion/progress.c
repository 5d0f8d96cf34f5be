// The progress bar.
#include "program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Open MPI gives a rank pipes and terminals of its own, whatever the user's output is. So there
// the question goes to the parent, which is mpirun.
static bool is_terminal(int descriptor) {
  if (!getenv("OMPI_COMM_WORLD_RANK")) {
    return isatty(descriptor);
  }
  char link[64];
  char target[64] = "";
  snprintf(link, sizeof link, "/proc/%d/fd/%d", (int)getppid(), descriptor);
  return readlink(link, target, sizeof target - 1) > 0 &&
         (strstr(target, "/dev/pts/") == target || strstr(target, "/dev/tty") == target);
}

static FILE *screen; // null if there is no bar

// mpirun keeps the order only within a stream, so on a terminal the bar shares that of the results.
void find_screen(void) {
  if (is_terminal(STDERR_FILENO)) {
    screen = is_terminal(STDOUT_FILENO) ? stdout : stderr;
  }
}

void show_progress(int steps_done, int steps) {
  static const char bar[] = "########################################";
  static double shown_at;
  const double interval = 0.1;
  const int width = sizeof bar - 1;
  if (!screen || !is_first_rank()) {
    return;
  }
  // Launches are only queued, so without a wait the bar would run ahead of the device.
  if (100LL * steps_done / steps != 100LL * (steps_done - 1) / steps) {
    check(gpucc_sync());
  }
  // The cursor stays at the line's start, where results that overtake the erasure cover the bar.
  if (steps_done == steps) {
    fputs("\033[K", screen);
  } else if (steps_done == 1 || MPI_Wtime() - shown_at >= interval) {
    int filled = (int)((long long)width * steps_done / steps);
    fprintf(screen, "[%-*.*s] step %d of %d\r", width, filled, bar, steps_done, steps);
    shown_at = MPI_Wtime();
  }
  fflush(screen);
}
