// The instructions and function attributes that may reach Metal.
#include "codegen/air/format/typed.h"

// Of what LLVM 14 has, `unreachable` has hung GPUs, `frem` is inexact, and atomic instructions,
// fences, aggregates and casts between address spaces crash Apple's compiler or are miscompiled.
static const Operation operations[] = {
    [LLVMAdd] = {"add", FORM_BINARY, FLAGS_WRAP, 0},
    [LLVMSub] = {"sub", FORM_BINARY, FLAGS_WRAP, 1},
    [LLVMMul] = {"mul", FORM_BINARY, FLAGS_WRAP, 2},
    [LLVMUDiv] = {"udiv", FORM_BINARY, FLAGS_EXACT, 3},
    [LLVMSDiv] = {"sdiv", FORM_BINARY, FLAGS_EXACT, 4},
    [LLVMURem] = {"urem", FORM_BINARY, FLAGS_NONE, 5},
    [LLVMSRem] = {"srem", FORM_BINARY, FLAGS_NONE, 6},
    [LLVMShl] = {"shl", FORM_BINARY, FLAGS_WRAP, 7},
    [LLVMLShr] = {"lshr", FORM_BINARY, FLAGS_EXACT, 8},
    [LLVMAShr] = {"ashr", FORM_BINARY, FLAGS_EXACT, 9},
    [LLVMAnd] = {"and", FORM_BINARY, FLAGS_NONE, 10},
    [LLVMOr] = {"or", FORM_BINARY, FLAGS_NONE, 11},
    [LLVMXor] = {"xor", FORM_BINARY, FLAGS_NONE, 12},

    [LLVMFAdd] = {"fadd", FORM_BINARY, FLAGS_FAST_MATH, 0},
    [LLVMFSub] = {"fsub", FORM_BINARY, FLAGS_FAST_MATH, 1},
    [LLVMFMul] = {"fmul", FORM_BINARY, FLAGS_FAST_MATH, 2},
    [LLVMFDiv] = {"fdiv", FORM_BINARY, FLAGS_FAST_MATH, 4},
    [LLVMFNeg] = {"fneg", FORM_NEGATE, FLAGS_FAST_MATH, 0},

    [LLVMTrunc] = {"trunc", FORM_CAST, FLAGS_NONE, 0},
    [LLVMZExt] = {"zext", FORM_CAST, FLAGS_NONE, 1},
    [LLVMSExt] = {"sext", FORM_CAST, FLAGS_NONE, 2},
    [LLVMFPToUI] = {"fptoui", FORM_CAST, FLAGS_NONE, 3},
    [LLVMFPToSI] = {"fptosi", FORM_CAST, FLAGS_NONE, 4},
    [LLVMUIToFP] = {"uitofp", FORM_CAST, FLAGS_NONE, 5},
    [LLVMSIToFP] = {"sitofp", FORM_CAST, FLAGS_NONE, 6},
    [LLVMFPTrunc] = {"fptrunc", FORM_CAST, FLAGS_NONE, 7},
    [LLVMFPExt] = {"fpext", FORM_CAST, FLAGS_NONE, 8},
    [LLVMPtrToInt] = {"ptrtoint", FORM_CAST, FLAGS_NONE, 9},
    [LLVMIntToPtr] = {"inttoptr", FORM_CAST, FLAGS_NONE, 10},
    [LLVMBitCast] = {"bitcast", FORM_CAST, FLAGS_NONE, 11},

    [LLVMICmp] = {"icmp", FORM_COMPARE, FLAGS_NONE, 0},
    [LLVMFCmp] = {"fcmp", FORM_COMPARE, FLAGS_FAST_MATH, 0},
    [LLVMSelect] = {"select", FORM_SELECT, FLAGS_FAST_MATH, 0},
    [LLVMFreeze] = {"freeze", FORM_FREEZE, FLAGS_NONE, 0},
    [LLVMExtractElement] = {"extractelement", FORM_EXTRACT, FLAGS_NONE, 0},
    [LLVMInsertElement] = {"insertelement", FORM_INSERT, FLAGS_NONE, 0},

    [LLVMGetElementPtr] = {"getelementptr", FORM_OFFSET, FLAGS_IN_BOUNDS, 0},
    [LLVMAlloca] = {"alloca", FORM_ALLOCA, FLAGS_NONE, 0},
    [LLVMLoad] = {"load", FORM_LOAD, FLAGS_NONE, 0},
    [LLVMStore] = {"store", FORM_STORE, FLAGS_NONE, 0},

    [LLVMCall] = {"call", FORM_CALL, FLAGS_FAST_MATH, 0},
    [LLVMPHI] = {"phi", FORM_PHI, FLAGS_FAST_MATH, 0},
    [LLVMBr] = {"br", FORM_BRANCH, FLAGS_NONE, 0},
    [LLVMSwitch] = {"switch", FORM_SWITCH, FLAGS_NONE, 0},
    [LLVMRet] = {"ret", FORM_RETURN, FLAGS_NONE, 0},
};

const Operation *find_air_operation(LLVMOpcode opcode) {
  return opcode < LENGTH(operations) && operations[opcode].name ? &operations[opcode] : NULL;
}

const FunctionAttribute air_function_attributes[FUNCTION_ATTRIBUTE_COUNT] = {
    {"alwaysinline", 2}, {"convergent", 43}, {"noinline", 14},
    {"nounwind", 18},    {"readnone", 20},   {"willreturn", 61},
};
