// <stdio.h> for kernel files. It is declared for host code in shared headers, and is an error where
// a kernel reaches it.
#ifndef GPUCC_LIBC_STDIO_H
#define GPUCC_LIBC_STDIO_H

#include <stddef.h>

#define EOF (-1)

typedef struct _IO_FILE FILE;
extern FILE *stdin, *stdout, *stderr;

int printf(const char *format, ...);
int fprintf(FILE *stream, const char *format, ...);
int sprintf(char *text, const char *format, ...);
int snprintf(char *text, size_t size, const char *format, ...);
int sscanf(const char *text, const char *format, ...);
int puts(const char *text);
int fputs(const char *text, FILE *stream);
int putchar(int character);
void perror(const char *text);
FILE *fopen(const char *path, const char *mode);
int fclose(FILE *stream);
int fflush(FILE *stream);
char *fgets(char *text, int size, FILE *stream);
size_t fread(void *items, size_t size, size_t count, FILE *stream);
size_t fwrite(const void *items, size_t size, size_t count, FILE *stream);

#endif
