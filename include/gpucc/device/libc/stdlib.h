// <stdlib.h> for kernel files. The language has abs. The rest is declared for host code in shared
// headers, and is an error where a kernel reaches it.
#ifndef GPUCC_LIBC_STDLIB_H
#define GPUCC_LIBC_STDLIB_H

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647

void *malloc(size_t);
void *calloc(size_t, size_t);
void *realloc(void *, size_t);
void *aligned_alloc(size_t, size_t);
void free(void *);
__attribute__((__noreturn__)) void abort(void);
__attribute__((__noreturn__)) void exit(int);
char *getenv(const char *);
int atoi(const char *);
long atol(const char *);
double atof(const char *);
long strtol(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
float strtof(const char *, char **);
double strtod(const char *, char **);
int rand(void);
void srand(unsigned);
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));

#endif
