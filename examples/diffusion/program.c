// The command line, errors and progress.
#include "program.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char name[sizeof "diffusion2d"];
static int rank;
static bool shows_progress;

// ---- Errors ----

static _Noreturn void leave_together(int status) {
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

// ---- The command line ----

static _Noreturn GPUCC_FORMAT(1) void refuse(const char *format, ...) {
  if (rank == 0) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: %s\nTry '%s --help'.\n", name, message, name);
  }
  leave_together(2);
}

static _Noreturn void help(const Options *defaults) {
  bool is_flat = defaults->dimensions == 2;
  if (rank == 0) {
    printf("Usage: [mpirun -n RANKS] %s [OPTION...]\n"
           "Solves the heat equation on a periodic %s, and compares with the exact solution.\n\n"
           "  --size N        cells along each axis of the global grid (%d)\n"
           "  --steps K       time steps (%d)\n"
           "  %s\n"
           "  --compare-copy  also measure the bandwidth of a copy on the device\n"
           "  --help          print this\n\n"
           "The checksum is the same on any number of ranks. GPUCC_BACKEND chooses the devices.\n",
           name, is_flat ? "square" : "cube", defaults->size, defaults->steps,
           is_flat ? "--picture FILE  write the result as a PPM picture"
                   : "--no-overlap    compute all points first, and then update the halos");
  }
  leave_together(0);
}

// If `**words` is the option, as `--name VALUE` or `--name=VALUE`, this takes and gives its value.
static const char *value_of(const char *option, char ***words) {
  size_t length = strlen(option);
  const char *word = **words;
  if (strncmp(word, option, length) != 0 || (word[length] != '=' && word[length] != '\0')) {
    return NULL;
  }
  const char *value = word[length] == '=' ? word + length + 1 : *++*words;
  if (!value || !*value) {
    refuse("%s needs a value", option);
  }
  return value;
}

static bool read_number(const char *option, char ***words, int least, int *number) {
  const char *text = value_of(option, words);
  if (!text) {
    return false;
  }
  char *end = NULL;
  long long value = strtoll(text, &end, 10);
  if (*end || value < least || value >= INT_MAX) {
    refuse("%s needs a whole number from %d to %d, not '%s'", option, least, INT_MAX - 1, text);
  }
  *number = (int)value;
  return true;
}

static Options read_options(char **words, const Options *defaults) {
  Options options = *defaults;
  for (; *words; words++) {
    const char *picture = options.dimensions == 2 ? value_of("--picture", &words) : NULL;
    if (picture) {
      options.picture = picture;
    } else if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0) {
      help(defaults);
    } else if (strcmp(*words, "--compare-copy") == 0) {
      options.measures_copy = true;
    } else if (strcmp(*words, "--no-overlap") == 0 && options.dimensions == 3) {
      options.overlaps = false;
    } else if (!read_number("--size", &words, 1, &options.size) &&
               !read_number("--steps", &words, 0, &options.steps)) {
      refuse("unknown argument '%s'", *words);
    }
  }
  return options;
}

// ---- Progress ----

// Open MPI gives a rank pipes and terminals of its own, whatever the user's output is. So there
// the question goes to the parent, which is mpirun.
static bool is_watched(void) {
  if (!getenv("OMPI_COMM_WORLD_RANK")) {
    return isatty(STDERR_FILENO);
  }
  char link[64];
  char target[64] = "";
  snprintf(link, sizeof link, "/proc/%d/fd/%d", (int)getppid(), STDERR_FILENO);
  return readlink(link, target, sizeof target - 1) > 0 &&
         (strstr(target, "/dev/pts/") == target || strstr(target, "/dev/tty") == target);
}

void show_progress(int steps_done, int steps) {
  static const char bar[] = "########################################";
  static double shown_at;
  const double interval = 0.1;
  const int width = sizeof bar - 1;
  if (!shows_progress) {
    return;
  }
  // Launches are only queued, so without a wait the bar would run ahead of the device.
  if (100LL * steps_done / steps != 100LL * (steps_done - 1) / steps) {
    check(gpucc_sync());
  }
  if (steps_done == steps) {
    fputs("\r\033[K", stderr);
  } else if (steps_done == 1 || MPI_Wtime() - shown_at >= interval) {
    int filled = (int)((long long)width * steps_done / steps);
    fprintf(stderr, "\r[%-*.*s] step %d of %d", width, filled, bar, steps_done, steps);
    shown_at = MPI_Wtime();
  }
}

double time_when_done(void) {
  check(gpucc_sync());
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Wtime();
}

Options start_program(int argc, char **argv, Options defaults) {
  snprintf(name, sizeof name, "diffusion%cd", '0' + defaults.dimensions);
  bool is_terminal = is_watched();
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  shows_progress = rank == 0 && is_terminal;
  return read_options(argv + (argc > 0), &defaults);
}
