#include "tui/text/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <ctype.h>
#include <pcre2.h>

#include "core/system/memory.h"

// Low enough that a runaway pattern cannot hold up the screen.
enum { MATCH_LIMIT = 1000000 };

struct pattern {
    char *text;
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
    bool gave_up;
};

static bool has_capital(const char *text) {
    for (; *text; text++) {
        if (*text == '\\' && text[1])
            text++;
        else if (isupper((unsigned char)*text))
            return true;
    }
    return false;
}

pattern_t *pattern_new(const char *text, char **error) {
    // To allow invalid UTF-8 is faster than to check each line for it.
    uint32_t options =
        PCRE2_MATCH_INVALID_UTF | PCRE2_UCP | (has_capital(text) ? 0 : PCRE2_CASELESS);
    int fault;
    size_t offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, options, &fault, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR message[160];
        pcre2_get_error_message(fault, message, sizeof message);
        *error = xformat("bad pattern, column %zu: %s", offset + 1, (const char *)message);
        return NULL;
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    pattern_t *pattern = xcalloc(1, sizeof *pattern);
    pattern->text = xstrdup(text);
    pattern->code = code;
    pattern->match = pcre2_match_data_create(1, NULL);
    pattern->limits = pcre2_match_context_create(NULL);
    pcre2_set_match_limit(pattern->limits, MATCH_LIMIT);
    return pattern;
}

void pattern_free(pattern_t *pattern) {
    if (!pattern)
        return;
    pcre2_match_context_free(pattern->limits);
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    free(pattern->text);
    free(pattern);
}

const char *pattern_text(const pattern_t *pattern) {
    return pattern->text;
}

static bool match(pattern_t *pattern, const char *text, size_t from, uint32_t options) {
    if (pattern->gave_up)
        return false;
    int found = pcre2_match(pattern->code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, from, options,
                            pattern->match, pattern->limits);
    pattern->gave_up = found == PCRE2_ERROR_MATCHLIMIT || found == PCRE2_ERROR_JIT_STACKLIMIT;
    return found >= 0;
}

bool pattern_find(pattern_t *pattern, const char *text, size_t *start, size_t *end) {
    if (!match(pattern, text, *start, PCRE2_NOTEMPTY))
        return false;
    const size_t *bounds = pcre2_get_ovector_pointer(pattern->match);
    *start = bounds[0];
    *end = bounds[1];
    return true;
}

bool pattern_matches(pattern_t *pattern, const char *text) {
    return match(pattern, text, 0, 0);
}

bool pattern_gave_up(const pattern_t *pattern) {
    return pattern->gave_up;
}
