// Finds out when what a stream has freed is safe for any other, and moves it to the common shelf.
#ifndef RUNTIME_POOL_PROGRESS_H
#define RUNTIME_POOL_PROGRESS_H

#include "runtime/streams.h"

// For all of a device's streams. The first waits for nothing, and neither sets a message.
void progress_poll(const Device *device);
void progress_wait(const Device *device);

// Waits for all that a free on the stream follows, and returns whether it could.
bool progress_wait_for_turn(const Stream *stream);

// As stream_sync, which then also takes in all of the stream's frees.
gpucc_status progress_sync(Stream *stream);

// For an allocation from the stream's own shelf, or one that may be.
gpucc_status progress_note_allocation(Stream *stream);

// For a stream that has no work yet.
void progress_begin(Stream *stream);

// For one that has been waited for, and that no thread can acquire.
void progress_end(Stream *stream);

#endif
