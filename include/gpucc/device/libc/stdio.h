// <stdio.h> for kernel files. The language has printf. The rest is declared for host code in shared
// headers, and is an error where a kernel reaches it.
#ifndef GPUCC_LIBC_STDIO_H
#define GPUCC_LIBC_STDIO_H

#include <stddef.h>

#define EOF (-1)

typedef struct _IO_FILE FILE;
extern FILE *stdin, *stdout, *stderr;

int fprintf(FILE *, const char *, ...);
int sprintf(char *, const char *, ...);
int snprintf(char *, size_t, const char *, ...);
int sscanf(const char *, const char *, ...);
int puts(const char *);
int fputs(const char *, FILE *);
int putchar(int);
void perror(const char *);
FILE *fopen(const char *, const char *);
int fclose(FILE *);
int fflush(FILE *);
char *fgets(char *, int, FILE *);
size_t fread(void *, size_t, size_t, FILE *);
size_t fwrite(const void *, size_t, size_t, FILE *);

#endif
