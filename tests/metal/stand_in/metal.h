// Metal's objects, as far as the stand-in's files share them.
#ifndef TESTS_METAL_STAND_IN_METAL_H
#define TESTS_METAL_STAND_IN_METAL_H

#include "tests/metal/executor.h"
#include "tests/metal/stand_in/stand_in.h"

typedef struct Model Model;

typedef struct {
  Object object;
  const Model *model;
} Gpu;

// The first member of all that a GPU makes.
typedef struct {
  Object object;
  const Gpu *gpu;
} Child;

void *create_child(const Class *class, const Gpu *gpu);

// As `expect`, for an object that must also be that GPU's.
void *expect_child(void *object, const Class *class, const Gpu *gpu);

size_t max_buffer_length(void);
bool is_virtual(const Gpu *gpu);

typedef struct {
  Child child;
  ExecutorRange range;
  long users; // command buffers that have not completed, and count on its being resident
} Buffer;

typedef struct {
  Child child;
  List staged, committed; // of retained buffers
} ResidencySet;

typedef struct {
  Child child;
  ExecutorPipeline *code;
  char *name;
  size_t max_threads, static_bytes;
} Pipeline;

typedef struct {
  Child child;
  List residency_sets; // retained
  List unfinished;     // its command buffers
} Queue;

// One dispatch.
typedef struct {
  const Pipeline *pipeline;
  ExecutorDispatch state;
  size_t used_count; // of the command buffer's `used`, which were declared before it
} Work;

// A copy, or without `from` a fill.
typedef struct {
  char *to;
  const char *from;
  size_t bytes;
  uint8_t value;
} Blit;

typedef struct Commands Commands;

typedef struct {
  Child child;
  Commands *updater; // the latest that was committed; not retained
} Fence;

// As MTLCommandBufferStatus.
typedef enum { NOT_ENQUEUED = 0, COMMITTED = 2, COMPLETED = 4, FAILED = 5 } Status;

// A command buffer. Unlike Metal's, it takes only one encoder.
struct Commands {
  Child child;
  Queue *queue;
  Status status;
  bool has_encoder, is_encoding, is_doomed;
  int polls;
  List blits;
  List work, kept, copies; // `kept` objects are retained, and `copies` are from setBytes
  List used, from_sets;    // the buffers whose `users` count it
  Fence *awaited, *updated;
  Commands *predecessor;
  char *error;
  int64_t start, end; // in nanoseconds of the host's clock
};

extern const Class GPU, BUFFER, RESIDENCY_DESCRIPTOR, RESIDENCY_SET, PIPELINE, FENCE,
    COMPUTE_ENCODER, BLIT_ENCODER, CAPTURE_MANAGER, CAPTURE_DESCRIPTOR;

// MTLDevice's methods that other files define.
Implementation new_buffer_with_length, new_buffer_with_bytes, new_residency_set, new_library,
    new_pipeline, new_command_queue, new_fence;

typedef struct {
  Object object;
  Commands *commands; // retained
  Work *next;         // null once the encoding has ended
} Encoder;

// It belongs to the pool.
void *make_encoder(const Class *class, Commands *commands);

// What both kinds of encoder have.
Implementation wait_for_fence, update_fence, end_encoding;
Encoder *open_encoder(void *self);
void destroy_encoder(void *self);

// Checks an object, which its command buffer then retains.
void *keep(const Encoder *encoder, void *object, const Class *class);

void run_blit(const Blit *blit);

bool is_capturing(void);
void capture_commands(const Commands *commands);

#endif
