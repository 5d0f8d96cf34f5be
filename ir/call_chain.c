// Finds the calls between a kernel and an instruction: in the IR, or if they have been inlined, in
// the instruction's source location.
#include "ir/call_chain.h"

#include "ir/debug_info.h"
#include "ir/portable.h"
#include "support/map.h"

#include <llvm-c/DebugInfo.h>

// A longer chain is shown by its two ends.
enum { SHOWN_AT_EACH_END = 5 };

typedef struct {
  LLVMValueRef instruction;
  size_t towards_start; // the index of the step whose function this one calls
} Step;

// Searches breadth first through the callers. The result ends with `start`.
static Values find_path(LLVMValueRef start, LLVMValueRef kernel) {
  ARRAY(Step) steps = {0};
  PUSH(steps, (Step){start, 0});
  Map seen = {0};
  size_t last = 0;
  for (size_t i = 0; i < steps.count; i++) {
    LLVMValueRef function = function_of(steps.items[i].instruction);
    if (kernel ? function == kernel : is_kernel(function)) {
      last = i;
      break;
    }
    FOR_EACH_USE (use, function) {
      LLVMValueRef user = LLVMGetUser(use);
      if (LLVMIsAInstruction(user) && map_add(&seen, function_of(user))) {
        PUSH(steps, (Step){user, i});
      }
    }
  }
  Values path = {0};
  for (; last > 0; last = steps.items[last].towards_start) {
    PUSH(path, steps.items[last].instruction);
  }
  PUSH(path, start);
  return path;
}

static Location place_of(LLVMMetadataRef location) {
  unsigned length = 0;
  const char *file =
      LLVMDIFileGetFilename(LLVMDIScopeGetFile(LLVMDILocationGetScope(location)), &length);
  return (Location){copy_string(file, length), LLVMDILocationGetLine(location),
                    LLVMDILocationGetColumn(location)};
}

void report_call_chain(LLVMValueRef instruction, LLVMValueRef kernel) {
  Values path = find_path(instruction, kernel);
  bool reaches_kernel = is_kernel(function_of(path.items[0]));
  ARRAY(LLVMMetadataRef) frames = {0};
  while (path.count > 0) {
    for (LLVMMetadataRef location = LLVMInstructionGetDebugLoc(POP(path)); location;
         location = LLVMDILocationGetInlinedAt(location)) {
      PUSH(frames, location);
    }
  }
  for (size_t i = 1; i < frames.count; i++) {
    size_t left = frames.count - i;
    if (i <= SHOWN_AT_EACH_END || left <= SHOWN_AT_EACH_END) {
      report_note(place_of(frames.items[i]), "called by %s'%s'",
                  left == 1 && reaches_kernel ? "kernel " : "",
                  llvm_source_function_name(frames.items[i]));
    } else if (i == SHOWN_AT_EACH_END + 1) {
      report_note(place_of(frames.items[i]), "and through %zu more calls",
                  left - SHOWN_AT_EACH_END);
    }
  }
}

static bool is_among(LLVMValueRef function, const Values *functions) {
  FOR_EACH (candidate, *functions) {
    if (*candidate == function) {
      return true;
    }
  }
  return false;
}

LLVMValueRef first_use_of(LLVMValueRef variable, const Values *functions) {
  LLVMValueRef first = NULL;
  FOR_EACH_USE (use, variable) {
    LLVMValueRef user = LLVMGetUser(use);
    user = LLVMIsAConstantExpr(user) ? first_use_of(user, functions) : user;
    if (LLVMIsAInstruction(user) && (!functions || is_among(function_of(user), functions)) &&
        (!first || location_of(user).line <= location_of(first).line)) {
      first = user;
    }
  }
  return first;
}
