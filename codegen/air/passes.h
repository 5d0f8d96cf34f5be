// The stages of the AIR back end, in the order in which they run.
#ifndef CODEGEN_AIR_PASSES_H
#define CODEGEN_AIR_PASSES_H

#include "codegen/air/device/air.h"
#include "codegen/air/version.h"
#include "codegen/backend.h"
#include "ir/emit.h"

// The `refuse` hook.
Refusal air_refuse(const Target *target, LLVMValueRef instruction);

// A part of that: for an instruction that computes with double.
Refusal air_refuse_double(LLVMValueRef instruction);

// Moves to the constant space the small constants whose addresses serve only for reading.
void air_place_tables(Unit *unit);

// Has the kernels read their arguments as fatbin/air_image.h defines. They then have no parameters.
void air_read_arguments(Build *build);

// Gives the shared variables their final form, and the entries their sizes.
void air_place_shared(Build *build);

// Leaves only the atomics that Metal has, still as instructions.
void air_limit_atomics(Unit *unit);

// Calls Metal's functions for LLVM's intrinsics, where it has them.
void air_lower_intrinsics(Unit *unit);

void air_drop_fast_math(Unit *unit);

// From here on, the stages take basic IR.

// Gives each pointer an address space, or a tag if that is known only at run time. Space 0 is the
// stack afterwards.
void air_lower_generic_pointers(Unit *unit);

// Lets other blocks see the accesses to global memory that they would in CUDA.
void air_share_accesses(Unit *unit);

void air_lower_atomics(Unit *unit);

void air_lower_tiles(Unit *unit);

// Avoids what Apple's compiler is known to get wrong.
void air_avoid_faults(Unit *unit);

// Gives each kernel the parameters that it uses, and the metadata that describes them.
void air_bind_inputs(Build *build);

// The oldest that can run a kernel.
const AirVersion *air_version_for(LLVMValueRef kernel);

// Sets the module's triple, its layout and the rest of its metadata. It may be called again.
void air_describe_module(LLVMModuleRef module, const AirVersion *version);

// ---- For the stages ----

#define KERNEL_METADATA "air.kernel"

// Calls the function "air.NAME" where the builder is. Its types are those of the call.
Value air_call(const char *name, LLVMTypeRef result, const Values *arguments);

// The same for a function whose result depends on its arguments alone.
Value air_pure_call(const char *name, LLVMTypeRef result, const Values *arguments);

bool air_is_wide_atomic(Value instruction);

// A type as such names spell it: "i32", "f16", "v4f32".
const char *air_suffix(LLVMTypeRef type);

// Stands for an input that is a pointer, where the builder is.
Value air_input_pointer(unsigned input, unsigned space);
bool air_is_input(Value instruction);

typedef ARRAY(LLVMMetadataRef) Node;
void add_string(Node *node, const char *string);
void add_number(Node *node, uint64_t number);
LLVMMetadataRef finish_node(const Node *node);
void add_named_node(LLVMModuleRef module, const char *name, const Node *node);

#endif
