// Finds out which kernels have trapped. Those that cannot trap cost a sync nothing.
#include "runtime/faults.h"

#include "runtime/devices.h"

#include <stdio.h>

// The link to the word, or the null one at the end.
static FaultWord **find_unread(Faults *faults, const FaultWord *word) {
  FaultWord **link = &faults->unread;
  while (*link && *link != word) {
    link = &(*link)->next;
  }
  return link;
}

void faults_note_launch(Faults *faults, FaultWord *word) {
  if (word->address) {
    *find_unread(faults, word) = word;
  }
}

void faults_forget(Faults *faults, FaultWord *word) {
  *find_unread(faults, word) = word->next;
  word->next = NULL;
}

void faults_keep(Faults *faults, const Device *device, const char *kernel, const char *reason) {
  if (!*faults->message) {
    snprintf(faults->message, sizeof faults->message,
             "kernel '%s' faulted on " DEVICE_FORMAT ": %s", kernel, DEVICE_ARGUMENTS(device),
             reason);
  }
}

gpucc_status faults_collect(Faults *faults, const Device *device, TakeWord *take) {
  while (faults->unread) {
    FaultWord *word = faults->unread;
    uint32_t value = 0;
    gpucc_status status = take(device, word->address, &value);
    if (status != GPUCC_OK) {
      return status;
    }
    if (value != 0) {
      faults_keep(faults, device, word->kernel, "it reached a trap");
    }
    faults_forget(faults, word);
  }
  return GPUCC_OK;
}

gpucc_status faults_report(Faults *faults) {
  if (!*faults->message) {
    return GPUCC_OK;
  }
  error_set("%s", faults->message);
  *faults->message = '\0';
  return GPUCC_ERROR_KERNEL_FAULT;
}
