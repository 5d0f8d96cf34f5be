// Metal's maths functions, computed in double by the host's library.
#ifndef TESTS_METAL_COMMON_MATHS_H
#define TESTS_METAL_COMMON_MATHS_H

// Gives -1 if there is none. The name is without "air.", "fast_" and the type.
int find_maths(const char *name, unsigned argument_count);

double compute_maths(int function, double x, double y, double z);

#endif
