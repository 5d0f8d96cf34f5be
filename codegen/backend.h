// What a back end provides. To add one, add a folder with these hooks and a row in targets.c.
// A hook that finds a fault reports it, and the build stops after that hook.
#ifndef CODEGEN_BACKEND_H
#define CODEGEN_BACKEND_H

#include "fatbin/fatbin.h"
#include "ir/passes.h"
#include "ir/signature.h"
#include "ir/variants/variants.h"

typedef struct Backend Backend;

typedef struct {
  const Backend *backend;
  const char *name;      // as --target spells it
  const char *processor; // as the fat binary records it
  const void *details;   // the back end's own
  bool is_named;         // the user asked for it, so what it lacks is an error and not a note
  bool has_processor;    // the user chose the processor
  bool is_default;       // the user left the choice to the back end; both may be so
} Target;

typedef ARRAY(Target) Targets;

typedef enum { TOOLKIT_IF_FOUND, TOOLKIT_REQUIRED, TOOLKIT_UNUSED } ToolkitUse;

typedef struct {
  Settings settings;
  ToolkitUse cuda_toolkit;
  const char *cuda_path;
  Strings llvm_options;
  bool reports_resources;
  bool wants_one_image; // the output is one module, so no back end may divide the kernels
} CodegenOptions;

// A kernel's place in a target's images.
typedef struct {
  const Signature *signature; // of the entry point, which has its own name in each variant
  Variant variant;
  LLVMValueRef function; // valid until the `lower` hook returns
  const char *symbol;
  uint64_t shared_bytes, scratch_bytes;
  uint32_t flags;            // of its variants
  FatbinResources resources; // `make_images` fills them in, in each image's own entries
} Entry;

typedef ARRAY(Entry) Entries;

// For matching a tool's report to the entries. `entry_with_symbol` gives null if there is none.
typedef ARRAY(Entry *) EntryIndex;
EntryIndex index_entries(const Entries *entries);
Entry *entry_with_symbol(const EntryIndex *index, const char *symbol);

typedef struct {
  FatbinImage contents;
  Entries entries;
} Image;

// A kernel that a target goes without.
typedef struct {
  const char *kernel, *reason;
  Location location;
} Omission;

// One target's code, on its way from portable IR to images.
typedef struct {
  Unit unit;
  const Target *target;
  const CodegenOptions *options;
  Entries entries;
  ARRAY(Omission) omissions;
  const char *maths;      // the library that `lower` has used
  ARRAY(Image) images;    // the first is what --emit=bin gives
  const FatbinData *data; // null if the images hold their own variables
} Build;

// Why a target cannot run a kernel.
typedef struct {
  const char *reason;       // null if it can
  LLVMValueRef instruction; // the cause, or null if it is the kernel as a whole
  unsigned column;          // of the cause, if the instruction's is not exact
} Refusal;

struct Backend {
  const char *name;
  const char *description;
  const char *macro;
  const char *processor_for_tiles; // if not null, a file with tiles has it among the defaults
  uint64_t max_static_shared_bytes, max_stack_bytes;
  bool has_no_more_shared; // on any device, even as dynamic memory
  bool can_check;          // it heeds --check
  bool needs_lines;        // for errors of its later stages, also without -g

  // Adds the targets that "name:processor" stands for; `processor` is null for the default.
  // Returns null, or which processors there are.
  const char *(*select)(const char *processor, Targets *targets);

  // The names that `select` takes. It is null if there is no choice.
  Strings (*list_processors)(void);

  // Looks at an instruction of portable IR, which is the cause unless the result names another.
  Refusal (*refuse)(const Target *target, LLVMValueRef instruction);

  // Names the target's library in its device/tiles/. It may be null, or give null, for plain code.
  const char *(*library_for_tiles)(const Target *target);

  // For the passes that make variants.
  Costs (*costs)(const Target *target);

  // Sets the unit's machine, and LLVM's options.
  void (*configure)(Build *build);

  // Replaces the builtins, gives the kernels the target's calling convention, and fills in the
  // entries' symbols and sizes.
  void (*lower)(Build *build);

  void (*optimize)(Build *build);

  // Each is called instead of the other.
  void (*print_assembly)(Build *build, Text *assembly);
  void (*make_images)(Build *build);
};

extern const Backend PTX_BACKEND;
extern const Backend AMDGCN_BACKEND;
extern const Backend SPIRV_BACKEND;
extern const Backend AIR_BACKEND;
extern const Backend CPU_BACKEND;

#endif
