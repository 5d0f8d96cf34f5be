// The units that are kept or dropped whole: a directive, or a declaration at file scope.
#ifndef TOOLS_EXTRACT_PIECES_H
#define TOOLS_EXTRACT_PIECES_H

#include "tools/extract/tokens.h"

typedef struct Node Node;
typedef ARRAY(Node *) Nodes;

// Something that is left for the user.
typedef struct {
  const Token *token;
  const char *message;
  bool is_reported;
} Obstacle;

struct Piece {
  Token *first, *last;
  Token *body;   // the opening brace, if it looks like a function's definition
  Piece *branch; // the #if, #elif or #else that it lies under, or null
  bool is_guard; // the #ifndef of an include guard
  bool is_dead;  // no -D can bring it to life
  Cursors declarations;
  Nodes nodes; // once it is reached: their syntax trees, each node after its children

  Pieces needs; // it does not compile without these
  Pieces wants; // other branches than those taken need these
  Pieces users; // those that need it
  ARRAY(Obstacle) obstacles;
  bool is_reached;
  bool is_blocked; // it or something that it needs has an obstacle
  bool is_kept;
};

// Finds them by brackets and semicolons alone, so that it does as well in branches that are not
// taken and in code with errors. A declaration may come out as several. They are in source order,
// except that skipped code follows the rest.
Pieces split_pieces(const Tokens *tokens);

// Its own tokens, without those of the directives inside it.
#define FOR_EACH_TOKEN(token, owner)                                                               \
  for (Token *token = (owner)->first; token <= (owner)->last; (token)++)                           \
    if ((token)->piece == (owner) && !(token)->is_removed)

bool is_directive(const Piece *piece, const char *name);

// Whether it is an #include with quotes.
bool is_own_include(const Piece *piece);

// The tokens that seem to be the names which a piece of code declares.
Ranges guess_names(const Piece *piece);

void add_need(Piece *user, Piece *needed);

// Ignores one in a branch that is not taken.
void add_obstacle(Piece *piece, const Token *token, const char *message);

#endif
