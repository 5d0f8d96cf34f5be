// Gives Clang and LLVM room to work, and turns their last resorts into messages.
#ifndef DRIVER_GUARD_H
#define DRIVER_GUARD_H

#include "driver/options.h"

// Runs `work` on a large stack, and exits with its result. If stack or memory runs out, or LLVM
// gives up, that is an error in the input. A crash is reported too, and still ends in its signal.
_Noreturn void guard_run(int (*work)(const Options *options), const Options *options);

#endif
