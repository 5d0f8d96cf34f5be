// Ranks the places where threads wait, and adds those that keep a SIMD group together in loops.
//
// A loop with a wait in it gets one more at its head, ranked after all of its body. So no lane
// starts an iteration while another is in the one before, and those that have left wait for both. A
// loop that polls also gets one at each exit: on a GPU, a lane cannot leave and release a lock for
// which its neighbours still spin.
//
// Lanes also meet at each volatile access to threadgroup memory, as code that relies on a SIMD
// group running in step expects. Between other accesses they run apart, so that races show.
//
// A call takes up as many ranks as its callee has, as if it were inlined.
#include "tests/metal/translator/translator.h"

typedef struct Node Node;
typedef ARRAY(Node *) Nodes;

struct Node {
  LLVMBasicBlockRef block;
  Nodes successors;
  bool follows_polling;
  // For Tarjan's algorithm.
  const void *region;
  unsigned index, lowest;
  bool is_on_stack;
};

typedef struct {
  Node *head;
  Nodes stack;
  ARRAY(Nodes) components; // the later ones first, each with its head last
  unsigned visited;
} Search;

typedef struct {
  uint64_t rank_count;
  bool polls, is_begun, is_complete;
} Summary;

typedef struct {
  Translation *translation;
  Map indices; // from a function to its summary
  Summary *summaries;
} Ranking;

static const Summary *rank_function(Ranking *ranking, LLVMValueRef function);

static void find_components(Search *search, Node *node) {
  node->index = node->lowest = ++search->visited;
  node->is_on_stack = true;
  PUSH(search->stack, node);
  FOR_EACH (edge, node->successors) {
    Node *next = *edge;
    if (next->region != search || next == search->head) {
      continue;
    }
    if (next->index == 0) {
      find_components(search, next);
    }
    if (next->is_on_stack && next->lowest < node->lowest) {
      node->lowest = next->lowest;
    }
  }
  if (node->lowest == node->index) {
    Nodes component = {0};
    while (node->is_on_stack) {
      Node *member = POP(search->stack);
      member->is_on_stack = false;
      PUSH(component, member);
    }
    PUSH(search->components, component);
  }
}

static bool is_volatile_in(LLVMValueRef instruction, Space space) {
  bool is_store = LLVMIsAStoreInst(instruction);
  return (is_store || LLVMIsALoadInst(instruction)) && LLVMGetVolatile(instruction) &&
         LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(instruction, is_store))) == space;
}

static bool is_poll(LLVMValueRef instruction) {
  if (LLVMIsALoadInst(instruction)) {
    return is_volatile_in(instruction, SPACE_DEVICE) ||
           is_volatile_in(instruction, SPACE_THREADGROUP);
  }
  const char *name = air_callee(instruction);
  return name && (starts_with(name, "atomic.") || starts_with(name, "load.")) &&
         (LLVMGetFirstUse(instruction) || equal(name, "atomic.fence") ||
          ends_with(name, "cmpxchg.weak.i32"));
}

static void meet_at_start(Ranking *ranking, Summary *summary, const Node *node) {
  LLVMValueRef first = LLVMGetFirstInstruction(node->block);
  while (LLVMIsAPHINode(first)) {
    first = LLVMGetNextInstruction(first);
  }
  build_before(first);
  build_notice(ranking->translation, SERVICE_MEET, summary->rank_count++);
}

// Returns whether the callee polls, as do the next functions for their own parts.
static bool rank_call(Ranking *ranking, Summary *summary, LLVMValueRef call) {
  LLVMValueRef callee = direct_callee(call);
  if (!callee) {
    refuse("there is a call through a pointer");
  }
  if (LLVMIsDeclaration(callee)) {
    if (starts_with(name_of(callee), "air.simd") || equal(name_of(callee), "air.wg.barrier")) {
      map_set(&ranking->translation->ranks, call, summary->rank_count++);
    }
    return false;
  }
  const Summary *inner = rank_function(ranking, callee);
  if (inner->rank_count > 0) {
    build_before(call);
    build_notice(ranking->translation, SERVICE_SHIFT_RANKS, summary->rank_count);
    build_before(LLVMGetNextInstruction(call));
    build_notice(ranking->translation, SERVICE_SHIFT_RANKS, -summary->rank_count);
    summary->rank_count += inner->rank_count;
  }
  return inner->polls;
}

static bool rank_block(Ranking *ranking, Summary *summary, const Node *node) {
  Values instructions = {0};
  FOR_EACH_IN_BLOCK (instruction, node->block) {
    PUSH(instructions, instruction);
  }
  if (node->follows_polling) {
    meet_at_start(ranking, summary, node);
  }
  bool polls = false;
  FOR_EACH (instruction, instructions) {
    if (is_volatile_in(*instruction, SPACE_THREADGROUP)) {
      build_before(*instruction);
      build_notice(ranking->translation, SERVICE_MEET, summary->rank_count++);
    }
    if (is_poll(*instruction)) {
      build_before(*instruction);
      build_notice(ranking->translation, SERVICE_POLL, 0);
      polls = true;
    } else if (LLVMIsACallInst(*instruction)) {
      polls |= rank_call(ranking, summary, *instruction);
    }
  }
  return polls;
}

static bool rank_region(Ranking *ranking, Summary *summary, Nodes region, Node *head);

static bool rank_loop(Ranking *ranking, Summary *summary, Nodes loop, Node *head) {
  uint64_t first_rank = summary->rank_count;
  bool polls = rank_region(ranking, summary, loop, head);
  if (polls || summary->rank_count > first_rank) {
    meet_at_start(ranking, summary, head);
  }
  // The loop's own blocks have been ranked, so this matters only to its exits.
  FOR_EACH (node, loop) {
    FOR_EACH (next, (*node)->successors) {
      (*next)->follows_polling |= polls;
    }
  }
  return polls;
}

static bool follows_itself(const Node *node) {
  FOR_EACH (next, node->successors) {
    if (*next == node) {
      return true;
    }
  }
  return false;
}

// Without the edges to its head, a region falls into single blocks and inner loops.
static bool rank_region(Ranking *ranking, Summary *summary, Nodes region, Node *head) {
  Search *search = NEW(Search, 1);
  search->head = head;
  FOR_EACH (node, region) {
    (*node)->region = search;
    (*node)->index = 0;
  }
  find_components(search, head);
  bool polls = false;
  while (search->components.count > 0) {
    Nodes component = POP(search->components);
    Node *first = component.items[component.count - 1];
    bool is_loop = first != head && (component.count > 1 || follows_itself(first));
    polls |= is_loop ? rank_loop(ranking, summary, component, first)
                     : rank_block(ranking, summary, first);
  }
  return polls;
}

// The entry comes first.
static Node *graph_of(LLVMValueRef function, Nodes *all) {
  Node *nodes = NEW(Node, LLVMCountBasicBlocks(function));
  Map indices = {0};
  FOR_EACH_BLOCK (block, function) {
    Node *node = &nodes[all->count];
    node->block = block;
    map_set(&indices, block, all->count);
    PUSH(*all, node);
  }
  FOR_EACH (node, *all) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator((*node)->block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
      PUSH((*node)->successors, &nodes[map_get(&indices, LLVMGetSuccessor(branch, i))]);
    }
  }
  return nodes;
}

static const Summary *rank_function(Ranking *ranking, LLVMValueRef function) {
  Summary *summary = &ranking->summaries[map_get(&ranking->indices, function)];
  if (summary->is_complete) {
    return summary;
  }
  if (summary->is_begun) {
    refuse("%s is recursive", name_of(function));
  }
  summary->is_begun = true;
  Nodes nodes = {0};
  Node *entry = graph_of(function, &nodes);
  summary->polls = rank_region(ranking, summary, nodes, entry);
  summary->is_complete = true;
  return summary;
}

void rank_waits(Translation *translation) {
  Ranking ranking = {.translation = translation};
  size_t count = 0;
  FOR_EACH_FUNCTION (function, translation->module) {
    map_set(&ranking.indices, function, count++);
  }
  ranking.summaries = NEW(Summary, count);
  rank_function(&ranking, translation->kernel);
}
