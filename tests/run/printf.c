// printf and assert. The expected text is the C library's, from the same calls.

#define PRINT(...) printf(__VA_ARGS__);

// Each is a call's arguments.
#define CALLS(X)                                                                                   \
  X("plain text\n")                                                                                \
  X("%c %d %f %lld %*d %s %%\n", 'x', -7, 1.5F, -(1LL << 40), 6, 42, "text")                       \
  X("%i %u %x %X %#o %ld %lu %zu %td %jd\n", -1, -1U, 0xabcU, 0xabcU, 8U, -2L, -2UL, sizeof(int),  \
    (ptrdiff_t)-3, (intmax_t) - 4)                                                                 \
  X("%hhd %hhu %hd %hu\n", (signed char)-7, (unsigned char)200, (short)-300,                       \
    (unsigned short)60000)                                                                         \
  X("[%5d] [%-5d] [%05d] [%+d] [% d] [%.3d] [%*d] [%.*d]\n", 1, 2, 3, 4, 5, 6, -4, 7, -1, 8)       \
  X("%e %E %g %G %a %.20f %10.3f %lf\n", 0.1, 1e300, 1e-5F, 1e20, 0.75, 0.1F, -2.5, 1 / 3.0)       \
  X("%f %f %f\n", (double)INFINITY, -0.0, 1e-42F)                                                  \
  X("[%8s] [%-8s] [%.2s] [%.*s] [%s] [%3c]\n", "ab", "cd", "efgh", 3, "ijklm", "", 'z')            \
  X("%p %p 100%% \xc3\xa9\n", (void *)0x1234, (void *)0)                                           \
  X("%d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d "   \
    "%d %d %d %s\n",                                                                               \
    1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, \
    27, 28, 29, 30, 31, 32, 33, "last")

#ifdef __GPUCC__
#include <assert.h>
#include <stdint.h>
#include <stdio.h>

__global__ void formats(void) {
  CALLS(PRINT);
}

// Strings from each kind of memory, which change after the call.
__global__ void strings(const char *format, char *global, int *result) {
  __shared__ char shared[4];
  char own[] = {'o', 'w', 'n', (char)('0' + threadIdx.x)}; // It has no zero byte.
  memcpy(shared, "abc", sizeof shared);
  *result = printf(format, global, shared, own, (char *)NULL);
  global[0] = shared[0] = own[0] = '!';
}

__global__ void odd_formats(const char *format) {
  printf(format, 1, 2);
}

__noinline__ static void announce(int number) {
  printf("thread %d of %d\n", number, gridDim.x * blockDim.x);
}

__global__ void everyone(void) {
  announce(blockIdx.x * blockDim.x + threadIdx.x);
  __syncthreads();
}

__global__ void asserts(int wanted) {
  int number = blockIdx.y * 100 + threadIdx.z * 10 + threadIdx.x;
  if (number == wanted) {
    printf("last words\n");
  }
  assert(number != wanted && "100%");
}

__global__ void all_fail(int zero) {
  assert(zero);
}

#else
#include "harness.h"
#include "printf.h"

#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CAPACITY = 1 << 16, THREADS = 600 };

// Gives what has been written to a stream since the last call.
static const char *taken_from(FILE *stream) {
  static char text[2 * CAPACITY];
  fflush(stream);
  ssize_t size = pread(fileno(stream), text, sizeof text - 1, 0);
  EXPECT(size >= 0 && ftruncate(fileno(stream), 0) == 0, "cannot read the output back");
  EXPECT(fseek(stream, 0, SEEK_SET) == 0, "cannot rewind");
  text[size] = '\0';
  return text;
}

static void expect_output(const char *wanted) {
  const char *got = taken_from(stdout);
  EXPECT(strcmp(got, wanted) == 0, "the output is\n%s\nand not\n%s", got, wanted);
}

// Runs gpucc_sync, and gives what it wrote to standard error.
static const char *sync_with_errors(gpucc_status wanted) {
  FILE *file = tmpfile();
  int saved = dup(STDERR_FILENO);
  EXPECT(file && saved >= 0 && dup2(fileno(file), STDERR_FILENO) >= 0, "cannot redirect");
  gpucc_status status = gpucc_sync();
  dup2(saved, STDERR_FILENO);
  close(saved);
  EXPECT(status == wanted, "%s: %s", gpucc_status_name(status), gpucc_last_error());
  const char *text = taken_from(file);
  fclose(file);
  return text;
}

static void test_formats(void) {
  CALLS(PRINT);
  char *wanted = strdup(taken_from(stdout));
  OK(formats_launch(blocks_of(1, 1)));
  OK(gpucc_sync());
  expect_output(wanted);
  OK(gpucc_sync());
  expect_output("");
  free(wanted);
}

// A copy prints too.
static void test_strings(void) {
  int result[1];
  int *buffer = OUTPUT(result);
  OK(strings_launch(blocks_of(1, 1), UPLOAD("%s %s %.4s %s\n"), UPLOAD("global"), buffer));
  DOWNLOAD(result, buffer);
  expect_output("global abc own0 (null)\n");
  SAME_AT(result, 0, 4);

  OK(odd_formats_launch(blocks_of(1, 1), UPLOAD("%n %s %d %")));
  OK(gpucc_sync());
  expect_output("%n (not a string) %d %");
}

static int count_whole_lines(int threads) {
  static bool seen[THREADS * 100];
  memset(seen, 0, sizeof seen);
  int count = 0;
  for (const char *line = taken_from(stdout); *line; count++) {
    long number = strtol(line + strlen("thread "), NULL, 10);
    char wanted[64];
    size_t length = (size_t)snprintf(wanted, sizeof wanted, "thread %ld of %d\n", number, threads);
    EXPECT(strncmp(line, wanted, length) == 0 && number < threads && !seen[number], "%.40s", line);
    seen[number] = true;
    line += length;
  }
  return count;
}

static void test_many_threads(void) {
  OK(everyone_launch(blocks_of(6, THREADS / 6)));
  EXPECT(*sync_with_errors(GPUCC_OK) == '\0', "nothing should be dropped");
  int count = count_whole_lines(THREADS);
  SAME(count, THREADS);

  OK(everyone_launch(blocks_of(THREADS, 100)));
  const char *report = sync_with_errors(GPUCC_OK);
  EXPECT(strstr(report, "calls of printf were dropped") && strstr(report, "65536"), "%s", report);
  long dropped = strtol(report + strlen("gpucc: "), NULL, 10);
  count = count_whole_lines(THREADS * 100);
  EXPECT(count > THREADS && count + dropped == THREADS * 100L, "%d and %ld", count, dropped);
}

static void test_assertion(void) {
  const gpucc_config config = {.grid = {1, 3, 1}, .block = {8, 1, 4}};
  OK(asserts_launch(config, -1));
  OK(gpucc_sync());
  OK(asserts_launch(config, 235));
  const char *wanted = "printf.c:59: assertion 'number != wanted && \"100%\"' failed in block "
                       "(0, 2, 0), thread (5, 0, 3)";
  const char *report = sync_with_errors(GPUCC_ERROR_KERNEL_FAULT);
  EXPECT(strstr(report, wanted), "%s", report);
  EXPECT(strstr(gpucc_last_error(), wanted) && strstr(gpucc_last_error(), "'asserts'"), "%s",
         gpucc_last_error());
  expect_output("last words\n");
}

// Every thread fails, when the buffer is already full.
static void test_assertion_without_room(void) {
  OK(all_fail_launch(blocks_of(1, 1), 1));
  OK(everyone_launch(blocks_of(THREADS, 100)));
  OK(all_fail_launch(blocks_of(500, 256), 0));
  const char *report = sync_with_errors(GPUCC_ERROR_KERNEL_FAULT);
  EXPECT(strstr(report, "dropped") && strstr(report, "assertion 'zero' failed in block"), "%s",
         report);
}

static void capture_output(void) {
  FILE *file = tmpfile();
  EXPECT(file && dup2(fileno(file), STDOUT_FILENO) >= 0, "cannot redirect");
  fclose(file);
}

int main(void) {
  setenv("GPUCC_PRINTF_BYTES", "64K", true);
  // A GPU is unusable after a fault, so one of the two has its own process.
  pid_t child = fork();
  capture_output();
  if (child == 0) {
    test_assertion_without_room();
    return 0;
  }
  int status = -1;
  EXPECT(waitpid(child, &status, 0) == child && status == 0, "status %d", status);
  test_formats();
  test_strings();
  test_many_threads();
  test_assertion();
}
#endif
