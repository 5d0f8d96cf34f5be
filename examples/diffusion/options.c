// The command line.
#include "program.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn GPUCC_FORMAT(1) void refuse(const char *format, ...) {
  if (is_first_rank()) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: %s\nTry '%s --help'.\n", program_name(), message, program_name());
  }
  leave_together(2);
}

static _Noreturn void help(const Options *defaults) {
  bool is_flat = defaults->dimensions == 2;
  if (is_first_rank()) {
    printf("Usage: [mpirun -n RANKS] %s [OPTION...]\n"
           "Solves the heat equation on a periodic %s, and compares with the exact solution.\n\n"
           "  --size N        cells along each axis of the global grid (%d)\n"
           "  --steps K       time steps (%d)\n"
           "  %s\n"
           "  --compare-copy  also measure the bandwidth of a copy on the device\n"
           "  --help          print this\n\n"
           "The checksum is the same on any number of ranks. GPUCC_BACKEND chooses the devices.\n",
           program_name(), is_flat ? "square" : "cube", defaults->size, defaults->steps,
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

Options read_options(char **words, const Options *defaults) {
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
