// For devices that have no trap. There a kernel that can trap has a word to set instead, and the
// device stays usable. The driver guards all of this with a lock of its own.
#ifndef RUNTIME_FAULTS_H
#define RUNTIME_FAULTS_H

#include "runtime/driver.h"
#include "runtime/error.h"

typedef struct FaultWord {
  struct FaultWord *next;
  const char *kernel;
  uint32_t *address; // on the device; null unless the kernel can trap
} FaultWord;

// Those of one device.
typedef struct {
  FaultWord *unread; // in the order of their kernels' first launches
  char message[ERROR_BYTES];
} Faults;

// Gives a word's value once earlier work is done, and leaves it zero.
typedef gpucc_status TakeWord(const Device *device, uint32_t *address, uint32_t *value);

void faults_note_launch(Faults *faults, FaultWord *word);
void faults_forget(Faults *faults, FaultWord *word);

// Keeps a fault for faults_report, unless an earlier one is waiting.
void faults_keep(Faults *faults, const Device *device, const char *kernel, const char *reason);

// Takes the word of each kernel launched since the last time, and keeps the first fault.
gpucc_status faults_collect(Faults *faults, const Device *device, TakeWord *take);

// Reports the fault that has been kept, once.
gpucc_status faults_report(Faults *faults);

#endif
