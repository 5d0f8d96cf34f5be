// Runs a scenario in one child process after another. In the nth, the nth call that can fail does:
// one of a stand-in's, or one of the C library's that is wrapped below. Each child then runs the
// scenario again, which leaves what the runtime keeps for good, and must hold no more of anything
// than a child in which nothing has failed.
//
// For each child it prints the function, and whether the failure was reported or absorbed.
#include "tests/runtime/inputs/failures.h"

#include "tests/run/harness.h"
#include "tests/runtime/inputs/injection.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_KINDS = 32, MAX_BLOCKS = 1024, NAME_BYTES = 64, MAX_DESCRIPTORS = 64 };

typedef struct {
  char kind[NAME_BYTES];
  long count;
} Holding;

// A child shares it with the parent.
typedef struct {
  char failed_function[NAME_BYTES];
  bool is_reported;
  Holding holdings[MAX_KINDS];
} Outcome;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Outcome *outcome;
static _Atomic long countdown;
static uintptr_t blocks[MAX_BLOCKS]; // inverted, so that LeakSanitizer takes none for a reference
static Holding holdings[MAX_KINDS];

// ---- Counting ----

bool injection_hits(const char *function) {
  bool hits = --countdown == 0; // Below zero it never comes back.
  if (hits) {
    snprintf(outcome->failed_function, NAME_BYTES, "%s", function);
    errno = ENOMEM;
  }
  return hits;
}

static Holding *find_holding(Holding *all, const char *kind) {
  Holding *holding = all;
  while (*holding->kind && strcmp(holding->kind, kind) != 0) {
    holding++;
    EXPECT(holding < all + MAX_KINDS, "too many kinds");
  }
  return holding;
}

void injection_count(const char *kind, int change) {
  pthread_mutex_lock(&lock);
  Holding *holding = find_holding(holdings, kind);
  snprintf(holding->kind, NAME_BYTES, "%s", kind);
  holding->count += change;
  pthread_mutex_unlock(&lock);
}

void expect_injected_failure(const char *call) {
  EXPECT(*outcome->failed_function && !outcome->is_reported, "%s: %s", call, gpucc_last_error());
  outcome->is_reported = true;
}

// The runtime also frees blocks that the C library has allocated for it, and those do not count.
static void *replace_block(const void *old, void *replacement) {
  pthread_mutex_lock(&lock);
  size_t i = 0;
  while (i < MAX_BLOCKS && blocks[i] != (old ? ~(uintptr_t)old : 0)) {
    i++;
  }
  EXPECT(old || i < MAX_BLOCKS, "too many blocks");
  if (i < MAX_BLOCKS) {
    blocks[i] = replacement ? ~(uintptr_t)replacement : 0;
  }
  pthread_mutex_unlock(&lock);
  injection_count("heap block", i < MAX_BLOCKS ? !old - !replacement : 0);
  return replacement;
}

// ---- The C library ----

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names.
#define WRAP(Result, name, parameters)                                                             \
  Result __real_##name parameters;                                                                 \
  Result __wrap_##name parameters;                                                                 \
  Result __wrap_##name parameters

#define MAY_FAIL(Result, name, failure, parameters, arguments)                                     \
  WRAP(Result, name, parameters) {                                                                 \
    return injection_hits(#name) ? (failure) : __real_##name arguments;                            \
  }

typedef void Handler(void);

// clang-format off
MAY_FAIL(int, mprotect, -1, (void *start, size_t size, int access), (start, size, access))
MAY_FAIL(int, getrlimit, -1, (int which, struct rlimit *limit), (which, limit))
MAY_FAIL(int, open, -1, (const char *path, int flags, int mode), (path, flags, mode))
MAY_FAIL(int, memfd_create, -1, (const char *name, unsigned flags), (name, flags))
MAY_FAIL(int, mkostemp, -1, (char *pattern, int flags), (pattern, flags))
MAY_FAIL(int, flock, -1, (int file, int operation), (file, operation))
MAY_FAIL(int, ftruncate, -1, (int file, off_t size), (file, size))
MAY_FAIL(int, rename, -1, (const char *from, const char *to), (from, to))
MAY_FAIL(int, scandir, -1, (const char *path, void *list, void *filter, void *order), (path, list, filter, order))
MAY_FAIL(ssize_t, write, -1, (int file, const void *bytes, size_t size), (file, bytes, size))
MAY_FAIL(ssize_t, readlink, -1, (const char *path, char *text, size_t size), (path, text, size))
MAY_FAIL(FILE *, fdopen, NULL, (int file, const char *mode), (file, mode))
MAY_FAIL(FILE *, open_memstream, NULL, (char **text, size_t *size), (text, size))
MAY_FAIL(int, atexit, -1, (Handler *handler), (handler))
MAY_FAIL(int, pthread_atfork, ENOMEM, (Handler *a, Handler *b, Handler *c), (a, b, c))
MAY_FAIL(int, pthread_key_create, EAGAIN, (pthread_key_t *key, void *end), (key, end))
MAY_FAIL(int, pthread_create, EAGAIN, (pthread_t *thread, void *how, void *run, void *data), (thread, how, run, data))
// clang-format on

WRAP(void *, malloc, (size_t size)) {
  return injection_hits("malloc") ? NULL : replace_block(NULL, __real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size)) {
  return injection_hits("calloc") ? NULL : replace_block(NULL, __real_calloc(count, size));
}

WRAP(void *, realloc, (void *old, size_t size)) {
  return injection_hits("realloc") ? NULL : replace_block(old, __real_realloc(old, size));
}

WRAP(int, posix_memalign, (void **result, size_t alignment, size_t size)) {
  int error =
      injection_hits("posix_memalign") ? ENOMEM : __real_posix_memalign(result, alignment, size);
  replace_block(NULL, error == 0 ? *result : NULL);
  return error;
}

WRAP(void, free, (void *block)) {
  replace_block(block, NULL);
  __real_free(block);
}

// With MAP_FIXED the runtime gives up a buffer's memory, and keeps a bounded number of addresses.
WRAP(void *, mmap, (void *start, size_t size, int access, int flags, int file, off_t offset)) {
  if (injection_hits("mmap")) {
    return MAP_FAILED;
  }
  injection_count("mapping", flags & MAP_FIXED ? -1 : 1);
  return __real_mmap(start, size, access, flags, file, offset);
}

WRAP(int, munmap, (void *start, size_t size)) {
  injection_count("mapping", -1);
  return __real_munmap(start, size);
}

// These two really fail, so that dlerror has something to say. To ask what is loaded cannot fail.
WRAP(void *, dlopen, (const char *path, int flags)) {
  bool fails = !(flags & RTLD_NOLOAD) && injection_hits("dlopen");
  void *library = __real_dlopen(fails ? "/injected/failure" : path, flags);
  injection_count("library", library != NULL);
  return library;
}

WRAP(void *, dlsym, (void *library, const char *name)) {
  return __real_dlsym(library, injection_hits("dlsym") ? "injected failure" : name);
}

WRAP(int, dlclose, (void *library)) {
  injection_count("library", -1);
  return __real_dlclose(library);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

// ---- The children ----

// What happens at exit can fail too, and the second round must not.
static _Noreturn void be_child(long failing_call) {
  countdown = failing_call;
  bool has_devices = scenario();
  long rest = countdown;
  countdown = 0;
  EXPECT(!has_devices || scenario(), "a device has gone");
  for (int descriptor = 0; descriptor < MAX_DESCRIPTORS; descriptor++) {
    injection_count("descriptor", fcntl(descriptor, F_GETFD) >= 0);
  }
  memcpy(outcome->holdings, holdings, sizeof holdings);
  countdown = rest;
  exit(0);
}

// Its output is shown only if something is wrong.
static void run_child(long failing_call, const Outcome *usual) {
  *outcome = (Outcome){0};
  fflush(stdout);
  if (fork() == 0) {
    EXPECT(freopen("output", "w", stdout) && dup2(STDOUT_FILENO, STDERR_FILENO) >= 0, "no output");
    be_child(failing_call);
  }
  int status = 0;
  wait(&status);
  const char *function = outcome->failed_function;
  EXPECT(status == 0, "with call %ld (%s) failing, it ends with %#x; see `output`", failing_call,
         function, status);
  for (const Holding *held = outcome->holdings; usual && *held->kind; held++) {
    long extra = held->count - find_holding((Holding *)usual->holdings, held->kind)->count;
    EXPECT(extra <= 0, "with call %ld (%s) failing, it leaks %ld %s", failing_call, function, extra,
           held->kind);
  }
}

int main(void) {
  outcome =
      __real_mmap(NULL, sizeof *outcome, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  EXPECT(outcome != MAP_FAILED, "out of memory");
  run_child(0, NULL);
  Outcome usual = *outcome;
  for (const Holding *held = usual.holdings; *held->kind; held++) {
    printf("keeps %ld %s\n", held->count, held->kind);
  }
  for (long call = 1; run_child(call, &usual), *outcome->failed_function; call++) {
    printf("%s %s\n", outcome->is_reported ? "reported" : "absorbed", outcome->failed_function);
  }
}
