// What the front end refuses, so that no text can exhaust the stack, the memory or the user.
#ifndef LUSTRE_LIMITS_H
#define LUSTRE_LIMITS_H

enum {
    LIMIT_SOURCE_BYTES = 64 << 20, // of a model with all that it includes
    LIMIT_TOKENS = 8000000,
    LIMIT_NESTING = 20000,      // of expressions, blocks, and constants that use each other
    LIMIT_TYPED_NESTING = 1000, // of an expression at the prompt, which has an ordinary stack
    LIMIT_TYPE_DEPTH = 100,
    LIMIT_NAME_PARTS = 1000,
    LIMIT_CALL_DEPTH = 500, // also of includes
    LIMIT_SCALARS = 100000, // in one array or record, and cases of one quantifier
    LIMIT_GROWTH = 5000000, // scalar expressions after inlining
    LIMIT_SIZE_CASES = 32,  // values of the constants that size arrays
    LIMIT_WORD_BITS = 1024,
    LIMIT_NUMBER_BITS = 1 << 16, // of a constant
    LIMIT_ERRORS = 50,
    LIMIT_WARNINGS = 20,
};

// What these count for against LIMIT_GROWTH, for each scalar.
enum { VARIABLE_COST = 6, CHOICE_COST = 3 };

#endif
