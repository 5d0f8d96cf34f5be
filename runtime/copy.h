// A copy that one device can do, as the profiler must see it.
#ifndef RUNTIME_COPY_H
#define RUNTIME_COPY_H

#include "runtime/streams.h"

// `name` is the work's, and must last.
gpucc_status copy_on(Stream *stream, const char *name, const Box *box, bool blocks);

#endif
