// The pointers inside a kernel's struct arguments, which the runtime checks at each launch.
#ifndef DRIVER_MEMBER_POINTERS_H
#define DRIVER_MEMBER_POINTERS_H

#include "fatbin/fatbin.h"
#include "ir/signature.h"

typedef ARRAY(FatbinPointer) MemberPointers;

// What the runtime's messages call a parameter: its name, or for an unnamed third one "unnamed_3".
const char *parameter_label(const Signature *kernel, const Parameter *parameter);

// The first FATBIN_MAX_MEMBER_POINTERS of them, in the order of their offsets.
MemberPointers find_member_pointers(const Signature *kernel);

#endif
