// Files that are removed when the program ends, also when a signal ends it.
#ifndef SUPPORT_TEMPORARY_H
#define SUPPORT_TEMPORARY_H

#include <stddef.h>

// Creates an empty file in the directory of `path`, with a new file's usual permissions, to be
// renamed later. Gives null, with the cause in errno, if it cannot.
const char *create_temporary_beside(const char *path);

// Each gives a path in a private directory, or reports an error and gives null. The second also
// writes the file.
const char *temporary_path(const char *name);
const char *temporary_file(const char *name, const void *bytes, size_t size);

// Names a private directory for a child process, and has it removed even if the child is killed.
// The child adopts it, and so gives up its parent's files. It is made only if it is needed.
const char *reserve_temporary_directory(void);
void adopt_temporary_directory(const char *path);

// For stopping the children that may still be writing. A signal handler may call `stop`.
void call_before_removal(void (*stop)(void));

// For an end that skips the exit handlers. A signal handler may call it.
void remove_temporaries(void);

#endif
