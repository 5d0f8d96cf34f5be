// The numbers of the SPIR-V specification that the back end and its library both need.
#ifndef CODEGEN_SPIRV_DEVICE_INSTRUCTIONS_H
#define CODEGEN_SPIRV_DEVICE_INSTRUCTIONS_H

enum { SCOPE_CROSS_DEVICE = 0, SCOPE_DEVICE = 1, SCOPE_WORKGROUP = 2, SCOPE_SUBGROUP = 3 };

enum {
  SEMANTICS_RELAXED = 0,
  SEMANTICS_ACQUIRE_RELEASE = 0x8,
  SEMANTICS_SEQUENTIAL = 0x10,
  SEMANTICS_WORKGROUP_MEMORY = 0x100,
  SEMANTICS_CROSS_WORKGROUP_MEMORY = 0x200,
  SEMANTICS_ALL_MEMORY = SEMANTICS_WORKGROUP_MEMORY | SEMANTICS_CROSS_WORKGROUP_MEMORY,
};

enum { STORAGE_CROSS_WORKGROUP = 5, STORAGE_FUNCTION = 7 };

// The back end replaces calls of these: with the address of the kernel's SpirvLaunch, and with the
// first word of SPIR-V's ballot, whose vector basic IR lacks.
#define LAUNCH_FUNCTION "gpucc_spirv_launch"
#define BALLOT_FUNCTION "gpucc_spirv_ballot"

#endif
