// MTLBlitCommandEncoder, which records copies and fills in its command buffer.
#include "tests/metal/stand_in/metal.h"

#include <string.h>

enum { GRANULE = 4 }; // on macOS

typedef struct {
  size_t location, length;
} Range;

static char *expect_range(const Encoder *encoder, void *object, Range range) {
  const Buffer *buffer = keep(encoder, object, &BUFFER);
  REQUIRE(range.location % GRANULE == 0 && range.length % GRANULE == 0 && range.length > 0,
          "%zu bytes at %zu are not whole words", range.length, range.location);
  REQUIRE(range.location + range.length <= buffer->range.size, "the range is outside the buffer");
  return (char *)buffer->range.memory + range.location;
}

static void add_blit(const Encoder *encoder, Blit blit) {
  REQUIRE(!encoder->commands->updated, "the fence is updated before the work");
  list_add(&encoder->commands->blits, memcpy(resize(NULL, sizeof blit), &blit, sizeof blit));
}

METHOD(copy_buffer) {
  const Encoder *encoder = open_encoder(self);
  void *source = NEXT(void *);
  size_t source_offset = NEXT(size_t);
  void *target = NEXT(void *);
  size_t target_offset = NEXT(size_t);
  size_t bytes = NEXT(size_t);
  add_blit(encoder, (Blit){expect_range(encoder, target, (Range){target_offset, bytes}),
                           expect_range(encoder, source, (Range){source_offset, bytes}), bytes, 0});
  return 0;
}

METHOD(fill_buffer) {
  const Encoder *encoder = open_encoder(self);
  void *target = NEXT(void *);
  Range range = NEXT(Range);
  add_blit(encoder,
           (Blit){expect_range(encoder, target, range), NULL, range.length, (uint8_t)NEXT(int)});
  return 0;
}

const Class BLIT_ENCODER = {
    .name = "MTLBlitCommandEncoder",
    .bytes = sizeof(Encoder),
    .methods =
        METHODS({"copyFromBuffer:sourceOffset:toBuffer:destinationOffset:size:", copy_buffer, 0},
                {"fillBuffer:range:value:", fill_buffer, 0}, {"waitForFence:", wait_for_fence, 0},
                {"updateFence:", update_fence, 0}, {"endEncoding", end_encoding, 0}),
    .destroy = destroy_encoder,
};

void run_blit(const Blit *blit) {
  if (blit->from) {
    memcpy(blit->to, blit->from, blit->bytes);
  } else {
    memset(blit->to, blit->value, blit->bytes);
  }
}
