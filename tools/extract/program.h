// A CUDA file on its way to C, and the steps of that way. main.c has their order.
#ifndef TOOLS_EXTRACT_PROGRAM_H
#define TOOLS_EXTRACT_PROGRAM_H

#include "tools/extract/source.h"
#include "tools/extract/syntax.h"

typedef struct {
  const char *name;
  Piece *piece;
  const Token *token;
  CXCursor cursor; // null if Clang did not make it out
} Kernel;

// Something that the user should know about the output, if its piece is part of that.
typedef struct {
  const Piece *piece;
  const Token *token;
  const char *message;
} Remark;

typedef struct {
  CXCursor function;
  size_t index;
  Range tokens;
  const char *text;
} DefaultArgument;

typedef struct {
  Options options;
  Source source;
  CXTranslationUnit unit;
  Tokens tokens;
  Pieces pieces;
  ARRAY(Kernel) kernels; // those asked for
  Pieces roots;          // what is needed though nothing names it
  Pieces reached;        // in source order
  ARRAY(DefaultArgument) default_arguments;
  ARRAY(Remark) remarks;
} Program;

typedef struct {
  Text text;
  ARRAY(const Token *) lines; // the first token of each, or null
} Listing;

// A step that returns bool returns false after reporting an error.

// Parses the source, and sorts its declarations into pieces.
bool read_program(Program *program);

bool find_kernels(Program *program);

// Finds all that the kernels lead to, and who needs what.
void find_dependencies(Program *program);

// Adds an obstacle for the C++ that has no mechanical translation, and then for Clang's errors.
void find_obstacles(Program *program);

void rewrite_program(Program *program);

// Keeps the kernels that are not blocked, and what they need.
void select_tokens(Program *program);

Listing write_listing(const Program *program);

typedef enum { VERDICT_COMPILES, VERDICT_BLOCKED_MORE, VERDICT_FAILED } Verdict;

// Adds an obstacle for each of gpucc's errors. It fails on an error that it cannot place.
Verdict compile_listing(const Listing *listing);

// Tells the user what is left to do. Fails if that is every kernel, or one asked for by name.
bool report_outcome(const Program *program);

#endif
