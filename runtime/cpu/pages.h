// Memory for kernels. It is kept apart from the C library's heap, which a kernel that runs past the
// end of a buffer would otherwise corrupt.
#ifndef RUNTIME_CPU_PAGES_H
#define RUNTIME_CPU_PAGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Gives whole pages between two margins in which an access faults, or null if the system refuses.
void *pages_map(size_t bytes);
void pages_unmap(void *pointer, size_t bytes);

// The same for a program's buffers, of which there may be any number. Past a few thousand, they
// come from the heap.
void *pages_allocate_buffer(size_t bytes);
void pages_release_buffer(void *pointer, size_t bytes);

// The addresses of the latest few hundred buffers to be released are not used again, so an access
// to one faults. This finds the one around an address.
bool pages_find_released(uintptr_t address, uintptr_t *start, size_t *bytes);

// Whether the process has every page of a range. It lacks those that have been released.
bool pages_exist(const void *start, size_t bytes);

// Whether it is sure that the host cannot read all of a range.
bool pages_are_unreadable(const void *start, size_t bytes);

#endif
