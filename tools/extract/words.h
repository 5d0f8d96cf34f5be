// What is known about each spelling in the source.
#ifndef TOOLS_EXTRACT_WORDS_H
#define TOOLS_EXTRACT_WORDS_H

#include "tools/extract/libclang.h"

typedef struct Token Token;
typedef struct Piece Piece;
typedef ARRAY(Piece *) Pieces;

typedef struct {
  CXCursor cursor;
  Piece *piece;
} Declaration;

typedef struct Word Word;
struct Word {
  const char *spelling;
  Pieces macros;       // its #define and #undef lines
  Pieces alternatives; // what seems to declare it in the branches that are not taken
  ARRAY(Declaration) globals;
  ARRAY(Declaration) reached; // the globals and locals that the kernels lead to
  const Token *invocation;    // of the macro with this name: one that the kernels lead to
  const char *header;         // the standard header that declares it, if one must be included
  const char *library;        // for a namespace alias, the namespace at the root of its target
  bool is_language;           // the prelude declares it
  bool uses_language;         // and a kernel reaches that declaration
  bool is_language_macro;
  bool is_type;
  bool is_qualified; // it follows `::` somewhere
  bool is_mentioned; // by something that the kernels lead to
  Word *next;
};

// There is one for each spelling.
Word *word_of(const char *spelling);

#endif
