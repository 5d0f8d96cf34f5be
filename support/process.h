// Runs other programs, without a shell.
#ifndef SUPPORT_PROCESS_H
#define SUPPORT_PROCESS_H

#include "support/text.h"

#include <sys/types.h>

// Runs the program whose path is the first argument, and collects its standard output and error.
// Returns whether it exited with 0. If it could not start, `output` says why. The program does not
// outlive this one.
bool run_program(const Strings *arguments, Text *output);

// Has a new process killed when the thread that started it ends, however that happens.
void end_with_parent(pid_t parent);

// The path of a program in PATH, or null.
const char *find_program(const char *name);

#endif
