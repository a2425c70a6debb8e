// Styles: the roles that text can play. A theme gives each its colours; code never names a colour.
#ifndef TUI_TEXT_STYLE_H
#define TUI_TEXT_STYLE_H

// The constant, and the name in a theme file.
#define STYLES(X)                                                                                  \
    X(PLAIN, "plain")                                                                              \
    X(DIM, "dim")                                                                                  \
    X(STRONG, "strong")                                                                            \
    X(HEADING, "heading")                                                                          \
    X(LINK, "link")                                                                                \
    X(KEY, "key")                                                                                  \
    X(ERROR, "error")                                                                              \
    X(WARNING, "warning")                                                                          \
    /* The frame */                                                                                \
    X(BAR, "bar")                                                                                  \
    X(BORDER, "border")                                                                            \
    X(TITLE, "title")                                                                              \
    X(FOCUS, "focus")                                                                              \
    X(CURSOR, "cursor")                                                                            \
    X(CURSOR_IDLE, "cursor-idle")                                                                  \
    X(MATCH, "match")                                                                              \
    /* Lustre */                                                                                   \
    X(LINE_NUMBER, "line-number")                                                                  \
    X(COMMENT, "comment")                                                                          \
    X(ANNOTATION, "annotation")                                                                    \
    X(KEYWORD, "keyword")                                                                          \
    X(TYPE, "type")                                                                                \
    X(LITERAL, "literal")                                                                          \
    X(OPERATOR, "operator")                                                                        \
    /* Verdicts and classes */                                                                     \
    X(VALID, "valid")                                                                              \
    X(FALSIFIED, "falsified")                                                                      \
    X(UNKNOWN, "unknown")                                                                          \
    X(MUST, "must")                                                                                \
    X(MAY, "may")                                                                                  \
    X(IRRELEVANT, "irrelevant")                                                                    \
    X(UNDECIDED, "undecided")                                                                      \
    X(CUT, "cut")                                                                                  \
    X(UNNEEDED, "unneeded")                                                                        \
    X(HIGHLIGHT, "highlight")                                                                      \
    X(CONFLICT, "conflict")                                                                        \
    /* Traces */                                                                                   \
    X(VALUE, "value")                                                                              \
    X(CHANGED, "changed")                                                                          \
    X(INPUT, "input")                                                                              \
    X(SYMBOLIC, "symbolic")                                                                        \
    X(WAVE_HIGH, "wave-high")                                                                      \
    X(WAVE_LOW, "wave-low")                                                                        \
    X(PLOT, "plot")                                                                                \
    X(STEP, "step")                                                                                \
    X(INACTIVE, "inactive")                                                                        \
    X(TAKEN, "taken")                                                                              \
    /* Tests, graphs and differences */                                                            \
    X(COVERED, "covered")                                                                          \
    X(UNCOVERED, "uncovered")                                                                      \
    X(UNREACHABLE, "unreachable")                                                                  \
    X(STATE, "state")                                                                              \
    X(STATE_BAD, "state-bad")                                                                      \
    X(EDGE, "edge")                                                                                \
    X(ADDED, "added")                                                                              \
    X(REMOVED, "removed")

#define STYLE_CONSTANT(constant, name) STYLE_##constant,
typedef enum { STYLES(STYLE_CONSTANT) STYLE_COUNT } style_t;
#undef STYLE_CONSTANT

#endif
