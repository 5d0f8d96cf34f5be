// MTLCaptureManager. Its document is a text file with a line for each dispatch, and one for the
// end.
#include "tests/metal/stand_in/metal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DESTINATION_DOCUMENT = 2, POLLS_TO_FINISH = 2 };

// As MTLCaptureError.
enum { NOT_SUPPORTED = 1, ALREADY_CAPTURING = 2, INVALID_DESCRIPTOR = 3 };

typedef struct {
  Object object;
  const Gpu *gpu;
  long destination;
  Text *url;
} Descriptor;

static bool is_enabled;
static FILE *document;
static const Gpu *captured; // null once it is stopped
static int polls;

__attribute__((constructor)) static void read_environment(void) {
  const char *value = getenv("MTL_CAPTURE_ENABLED");
  is_enabled = value && strcmp(value, "1") == 0;
}

METHOD(new_descriptor) {
  return is_told_to_fail() ? 0 : (Word)create(&CAPTURE_DESCRIPTOR);
}

METHOD(set_capture_object) {
  ((Descriptor *)self)->gpu = expect(NEXT(void *), &GPU);
  return 0;
}

METHOD(set_destination) {
  ((Descriptor *)self)->destination = NEXT(long);
  return 0;
}

METHOD(set_output_url) {
  Descriptor *descriptor = self;
  release(descriptor->url);
  descriptor->url = retain(expect(NEXT(void *), &URL));
  return 0;
}

static void destroy_descriptor(void *self) {
  release(((Descriptor *)self)->url);
}

const Class CAPTURE_DESCRIPTOR = {
    .name = "MTLCaptureDescriptor",
    .bytes = sizeof(Descriptor),
    .methods =
        METHODS({"setCaptureObject:", set_capture_object, 0},
                {"setDestination:", set_destination, 0}, {"setOutputURL:", set_output_url, 0}),
    .class_methods = METHODS({"new", new_descriptor, 0}),
    .destroy = destroy_descriptor,
};

METHOD(shared_manager) {
  return (Word)autorelease(create(&CAPTURE_MANAGER));
}

METHOD(supports_destination) {
  return NEXT(long) == DESTINATION_DOCUMENT && is_enabled;
}

METHOD(start_capture) {
  const Descriptor *descriptor = expect(NEXT(void *), &CAPTURE_DESCRIPTOR);
  Text **error = NEXT(Text **);
  if (!is_enabled || is_told_to_fail()) {
    return fail_with(error, NOT_SUPPORTED, "Capturing is not supported.");
  }
  if (document) {
    return fail_with(error, ALREADY_CAPTURING, "Already capturing.");
  }
  if (!descriptor->gpu || descriptor->destination != DESTINATION_DOCUMENT || !descriptor->url) {
    return fail_with(error, INVALID_DESCRIPTOR, "The descriptor is not complete.");
  }
  document = fopen(descriptor->url->bytes, "wxe");
  captured = document ? descriptor->gpu : NULL;
  return document ? true : fail_with(error, INVALID_DESCRIPTOR, strerror(errno));
}

METHOD(stop_capture) {
  REQUIRE(captured, "there is no capture");
  captured = NULL;
  polls = 0;
  return 0;
}

// The document is not finished at once.
METHOD(poll_capture) {
  if (document && !captured && ++polls == POLLS_TO_FINISH) {
    fputs("end\n", document);
    fclose(document);
    document = NULL;
  }
  return is_capturing();
}

const Class CAPTURE_MANAGER = {
    .name = "MTLCaptureManager",
    .bytes = sizeof(Object),
    .methods = METHODS({"supportsDestination:", supports_destination, 0},
                       {"startCaptureWithDescriptor:error:", start_capture, 0},
                       {"stopCapture", stop_capture, 0}, {"isCapturing", poll_capture, 0}),
    .class_methods = METHODS({"sharedCaptureManager", shared_manager, 0}),
};

bool is_capturing(void) {
  return document != NULL;
}

void capture_commands(const Commands *commands) {
  for (size_t i = 0; commands->child.gpu == captured && i < commands->work.count; i++) {
    fprintf(document, "%s\n", ((const Work *)commands->work.items[i])->pipeline->name);
    fflush(document);
  }
}
