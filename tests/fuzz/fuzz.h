// What libFuzzer calls, and a check that stays in every build.
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s:%d: not %s\n", __FILE__, __LINE__, #condition), abort()))

// A model with something of every type, for the inputs that speak of one.
#define FUZZ_MODEL                                                                                 \
    "type phase = enum { Off, On };\n"                                                             \
    "type point = struct { x: int; y: real };\n"                                                   \
    "const LIMIT = 3;\n"                                                                           \
    "node half(n: int) returns (h: int); let h = n div 2; tel\n"                                   \
    "node main(b: bool; n: subrange [0, 9] of int; r: real; m: phase; p: point; a: int[2])\n"      \
    "returns (sum: int; ok: bool);\n"                                                              \
    "var late: real;\n"                                                                            \
    "let\n"                                                                                        \
    "  assert a[0] >= 0;\n"                                                                        \
    "  sum = half(n) + (0 -> pre sum);\n"                                                          \
    "  late = pre r + p.y;\n"                                                                      \
    "  ok = sum >= 0 or b and m = On;\n"                                                           \
    "  --%PROPERTY ok;\n"                                                                          \
    "tel\n"

#endif
