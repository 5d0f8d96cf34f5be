// The `mode` of the builtins that round.
#ifndef CODEGEN_DEVICE_ROUNDING_MODE_H
#define CODEGEN_DEVICE_ROUNDING_MODE_H

enum { TO_NEAREST, TO_ZERO, UPWARD, DOWNWARD };

#endif
