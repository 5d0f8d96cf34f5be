// Reads the launches of a plan, and fills their buffers.
#include "tests/variants/compare/plan.h"

#include "tests/run/harness.h"

enum { MAX_LINE_BYTES = 1024 };

static uint64_t random_state;

static uint32_t next_random(void) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(random_state >> 32);
}

// Between -2 and 2, with all the digits of a float and more, so that each rounding shows.
static double random_real(void) {
  return (int32_t)next_random() / 1.1e9;
}

static void fill(Buffer *buffer) {
  for (size_t i = 0; i < buffer->size; i += sizeof(double)) {
    const uint32_t bits[] = {next_random(), next_random()};
    const float floats[] = {(float)random_real(), (float)random_real()};
    const double real = random_real();
    const void *sources[] = {[BITS] = bits, [FLOATS] = floats, [DOUBLES] = &real, [MIXED] = floats};
    const size_t left = buffer->size - i;
    memcpy(buffer->initial + i, sources[buffer->contents], left < sizeof real ? left : sizeof real);
  }
}

static const char *next_token(void) {
  return strtok(NULL, " \n");
}

static const char *needed_token(void) {
  const char *token = next_token();
  EXPECT(token, "a line of the plan is too short");
  return token;
}

static unsigned read_number(void) {
  return (unsigned)strtoul(needed_token(), NULL, 10);
}

static uint64_t word_of(const Launch *launch, const char *token) {
  if (*token != '@') {
    return strtoull(token, NULL, 10);
  }
  char *offset = NULL;
  size_t buffer = strtoul(token + 1, &offset, 10);
  EXPECT(buffer < launch->buffer_count, "%s is in no buffer", token);
  return (uintptr_t)launch->buffers[buffer].device + CANARY_BYTES + strtoul(offset, NULL, 10);
}

// Returns their size.
static size_t read_words(const Launch *launch, uint64_t words[MAX_WORDS]) {
  size_t count = 0;
  for (const char *token = next_token(); token; token = next_token()) {
    EXPECT(count < MAX_WORDS, "a line of the plan is too long");
    words[count++] = word_of(launch, token);
  }
  return count * sizeof *words;
}

static Contents read_contents(void) {
  static const char *const NAMES[CONTENTS_COUNT] = {
      [BITS] = "bits", [FLOATS] = "floats", [DOUBLES] = "doubles", [MIXED] = "mixed"};
  const char *name = needed_token();
  size_t index = 0;
  while (index < CONTENTS_COUNT && strcmp(name, NAMES[index]) != 0) {
    index++;
  }
  EXPECT(index < CONTENTS_COUNT, "no buffer holds '%s'", name);
  return (Contents)index;
}

static void read_buffer(Launch *launch) {
  EXPECT(launch->buffer_count < MAX_BUFFERS, "too many buffers");
  Buffer *buffer = &launch->buffers[launch->buffer_count];
  buffer->contents = read_contents();
  buffer->size = CANARY_BYTES + (size_t)read_number() + CANARY_BYTES;
  buffer->initial = malloc(buffer->size);
  buffer->wanted = malloc(buffer->size);
  EXPECT(buffer->initial && buffer->wanted, "out of memory");
  OK(gpucc_alloc((void **)&buffer->device, buffer->size));
  fill(buffer);
  uint64_t words[MAX_WORDS];
  memcpy(buffer->initial + CANARY_BYTES, words, read_words(launch, words));
  launch->buffer_count++;
}

static void read_argument(Launch *launch, const char *type) {
  EXPECT(launch->argument_count < MAX_ARGUMENTS, "too many arguments");
  uint64_t *words = launch->words[launch->argument_count];
  gpucc_argument argument = {GPUCC_KIND_AGGREGATE, read_words(launch, words), words};
  if (strcmp(type, "pointer") == 0) {
    argument.kind = GPUCC_KIND_POINTER;
  } else if (strcmp(type, "integer") == 0) {
    argument = (gpucc_argument){GPUCC_KIND_INTEGER, sizeof(uint32_t), words};
  } else if (strcmp(type, "float") == 0) {
    argument = (gpucc_argument){GPUCC_KIND_FLOAT, sizeof(float), words};
  } else {
    EXPECT(strcmp(type, "struct") == 0, "no line of a plan starts with '%s'", type);
  }
  launch->arguments[launch->argument_count++] = argument;
}

static gpucc_dim3 read_size(void) {
  gpucc_dim3 size;
  size.x = read_number();
  size.y = read_number();
  size.z = read_number();
  return size;
}

bool read_launch(FILE *plan, Launch *launch) {
  *launch = (Launch){0};
  random_state = (uint64_t)ftell(plan);
  char line[MAX_LINE_BYTES];
  while (fgets(line, sizeof line, plan)) {
    const char *word = strtok(line, " \n");
    if (!word) {
      continue;
    }
    if (strcmp(word, "launch") == 0) {
      snprintf(launch->kernel, sizeof launch->kernel, "%s", needed_token());
      launch->config.grid = read_size();
      launch->config.block = read_size();
      launch->config.shared_bytes = read_number();
      return true;
    }
    if (strcmp(word, "buffer") == 0) {
      read_buffer(launch);
    } else {
      read_argument(launch, word);
    }
  }
  EXPECT(launch->buffer_count + launch->argument_count == 0, "the plan ends within a launch");
  return false;
}

void release_launch(Launch *launch) {
  for (size_t i = 0; i < launch->buffer_count; i++) {
    gpucc_free(launch->buffers[i].device);
    free(launch->buffers[i].initial);
    free(launch->buffers[i].wanted);
  }
}
