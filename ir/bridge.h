// The parts of LLVM that gpucc needs and its C API lacks.
#ifndef IR_BRIDGE_H
#define IR_BRIDGE_H

#include <llvm-c/Types.h>

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Sets LLVM's process-wide options to gpucc's defaults, and then to these. Returns null, or what is
// wrong with one.
const char *llvm_set_options(const char *const *options, size_t count);

// Calls `handler`, which must not return, when LLVM or C++'s `new` gets no memory.
void llvm_on_failed_allocation(void (*handler)(void));

// Prints on standard error what Clang or LLVM is working on in this thread, as they would in a
// crash of their own.
void llvm_print_activities(void);

// Links in, as internal, the definitions that `module` lacks, and takes ownership of `library`.
bool llvm_link_needed(LLVMModuleRef module, LLVMModuleRef library);

// Marks a function as one that LLVM may move, merge or delete freely.
void llvm_mark_pure(LLVMValueRef function);

// The same for one call, as of inline assembly.
void llvm_mark_call_pure(LLVMValueRef call);

// Marks a function as having effects, but none on memory that the program can reach.
void llvm_mark_without_visible_memory(LLVMValueRef function);

// Turns the constant expressions around a global, where instructions use them, into instructions.
void llvm_expand_constant_users(LLVMValueRef global);

void llvm_move_global_to_end(LLVMValueRef global);

// Each puts an object in another address space, and has its users go through a cast.
void llvm_move_global(LLVMValueRef global, unsigned space);
void llvm_move_stack_object(LLVMValueRef object, unsigned space);

// The variable takes the type of its new value.
void llvm_replace_initializer(LLVMValueRef global, LLVMValueRef value);

// Between these two, LLVM takes the globals to have uses that it cannot see.
void llvm_add_unseen_uses(LLVMModuleRef module, LLVMValueRef *globals, size_t count);
void llvm_remove_unseen_uses(LLVMModuleRef module);

// Writes the values that a pointer may be derived from, through offsets, casts, phis and selects.
// Returns their number, or 0 if there are more than `room`.
size_t llvm_underlying_objects(LLVMValueRef pointer, LLVMValueRef *objects, size_t room);

// Whether an instruction touches no memory, and is harmless to run where the program would not.
bool llvm_is_pure_and_speculatable(LLVMValueRef instruction);

// Moves an instruction to a place where it may run although the program would not have run it.
void llvm_speculate_before(LLVMValueRef instruction, LLVMValueRef place);

// For two instructions of one block.
bool llvm_comes_before(LLVMValueRef instruction, LLVMValueRef other);

// Of a load, a store or an atomic operation.
size_t llvm_accessed_bytes(LLVMValueRef instruction);

bool llvm_is_atomic(LLVMValueRef instruction);
bool llvm_is_relaxed(LLVMValueRef atomic);
bool llvm_is_volatile(LLVMValueRef instruction);

// Replaces an atomic access, which must not be a fence, with plain loads and stores.
void llvm_make_non_atomic(LLVMValueRef instruction);

// Moves an instruction, and those after it, to a new block that the old one branches to.
LLVMBasicBlockRef llvm_split_block_before(LLVMValueRef instruction, const char *name);

// Stores an instruction's value in a new stack slot, which its users then load. Returns the slot.
LLVMValueRef llvm_demote_to_stack(LLVMValueRef instruction);

// Writes each block's immediate post-dominator, or null, in the order of the function's blocks.
void llvm_post_dominators(LLVMValueRef function, LLVMBasicBlockRef *post_dominators);

// How many bits are sure to hold an integer, or each element of a vector, at an instruction.
unsigned llvm_significant_bits(LLVMValueRef value, LLVMValueRef user, bool is_signed);

// Writes `count` new alias scopes, of one new domain.
void llvm_create_alias_scopes(LLVMContextRef context, LLVMMetadataRef *scopes, size_t count);

// Adds scopes to an instruction's `alias.scope` or `noalias` list.
void llvm_add_scopes(LLVMValueRef instruction, unsigned kind, const LLVMMetadataRef *scopes,
                     size_t count);

#ifdef __cplusplus
}
#endif

#endif
