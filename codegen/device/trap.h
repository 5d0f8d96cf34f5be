// For a target on which a trap ends only its own thread.
#ifndef CODEGEN_DEVICE_TRAP_H
#define CODEGEN_DEVICE_TRAP_H

// The back end defines it, to tell the runtime.
#define TRAP_FUNCTION "gpucc_trap"

#endif
