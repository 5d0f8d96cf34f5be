// Keeps a fault's message for as long as anything may still report it.
#include "runtime/cpu/fault.h"

#include "runtime/error.h"

#include <stdlib.h>

struct Fault {
  unsigned references;
  gpucc_status status;
  uint64_t last_ignorant_job;
  Message message;
};

Fault *fault_create(gpucc_status status) {
  static Fault without_memory = {.references = 1};
  Fault *fault = calloc(1, sizeof *fault);
  fault = fault ? fault : &without_memory;
  *fault = (Fault){fault->references + 1, status, UINT64_MAX, error_save()};
  return fault;
}

Fault *fault_retain(Fault *fault) {
  if (fault) {
    fault->references++;
  }
  return fault;
}

void fault_release(Fault *fault) {
  if (fault && --fault->references == 0) {
    free(fault);
  }
}

gpucc_status fault_report(Fault *fault, uint64_t last_job) {
  if (last_job < fault->last_ignorant_job) {
    fault->last_ignorant_job = last_job;
  }
  error_restore(&fault->message);
  return fault->status;
}

bool fault_concerns(const Fault *fault, uint64_t job) {
  return fault && job <= fault->last_ignorant_job;
}
