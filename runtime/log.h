// Each device's log, which is made when a kernel that prints or asserts is first loaded.
#ifndef RUNTIME_LOG_H
#define RUNTIME_LOG_H

#include "runtime/driver.h"

// Sets a LOG_SYMBOL in the device's memory. The caller holds loading_lock.
gpucc_status log_attach(const Device *device, void *pointer);

// The driver's launch, for a kernel that uses the log.
gpucc_status log_launch(const Device *device, void *queue, const Function *function,
                        const gpucc_config *config, const void *const *arguments, Timer *timer);

// Follows a call that has waited, and returns its status. If kernels may have logged something, it
// waits for the whole device, prints that, and adds a failed assertion to the message of a fault.
gpucc_status log_flush(const Device *device, gpucc_status status);

// Prints the same without a wait or a lock, for a process that is about to end.
void log_print_last_words(const Device *device);

#endif
