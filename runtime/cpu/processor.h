// What the runtime needs to know about the processor it runs on.
#ifndef RUNTIME_CPU_PROCESSOR_H
#define RUNTIME_CPU_PROCESSOR_H

#include <stddef.h>

// Writes the model's name.
void processor_name(char *name, size_t size);

// 0 if the processor cannot run code for `image_processor`; higher for code that suits it better.
unsigned processor_rank(const char *image_processor);

// Gives the calling thread IEEE's default rounding, with subnormals and without traps, whatever the
// thread that started it had set.
void processor_reset_floating_point(void);

#endif
