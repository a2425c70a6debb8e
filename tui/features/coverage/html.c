// One page that needs nothing else. Without scripts it shows all properties together; with them, a
// menu recolours the source for one property.
#include <string.h>

#include "tui/features/coverage/findings.h"
#include "tui/features/coverage/report.h"

static const char STYLE_SHEET[] =
    ":root{color-scheme:light dark;--ink:#1c2128;--paper:#fff;--faint:#667080;--rule:#d8dde4;"
    "--must:#cfe6ff;--may:#ffe9b8;--open:#eadcf8;--word:#7a3db8;--value:#0a6b5b;--bad:#b3261e}\n"
    "@media(prefers-color-scheme:dark){:root{--ink:#e3e7ec;--paper:#15181d;--faint:#929cab;"
    "--rule:#363c46;--must:#17406b;--may:#5a4410;--open:#43305a;--word:#cda5f5;--value:#6fd3bf;"
    "--bad:#ff8a80}}\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:var(--ink);background:var(--paper);"
    "max-width:96rem;margin:0 auto;padding:1rem 1.5rem 4rem}\n"
    "h1{font-size:1.5rem;margin-bottom:0}h2{font-size:1.1rem;margin-top:2rem}a{color:inherit}\n"
    "h1,li,p{overflow-wrap:anywhere}li{margin:.4rem 0}small{color:var(--faint);font-size:.9rem}\n"
    "table{border-collapse:collapse}th,td{padding:.15rem .7rem;text-align:left}\n"
    "th{font-weight:600}.grid td,.grid th{border-bottom:1px solid var(--rule)}\n"
    ".number{text-align:right;font-variant-numeric:tabular-nums}.bad{color:var(--bad)}\n"
    ".number small{display:inline-block;width:3.2em}\n"
    ".matrix td:first-child{position:sticky;left:0;background:var(--paper);white-space:nowrap}\n"
    ".scroll{overflow:auto;max-height:85vh}thead{position:sticky;top:0;z-index:1;background:var(--"
    "paper)}\n"
    "thead th{vertical-align:bottom}.turned{writing-mode:vertical-rl;transform:rotate(180deg);"
    "white-space:nowrap;max-height:14rem;overflow:hidden;text-overflow:ellipsis}\n"
    ".matrix [data-c],.matrix thead th:nth-child(n+3){padding:.15rem 0;text-align:center}\n"
    ".menu{position:sticky;top:0;background:var(--paper);padding:.5rem 0;margin:0}"
    "select{font:inherit;max-width:100%}.menu span{padding:0 .4rem}\n"
    ".source{font:13px/1.45 ui-monospace,monospace;width:100%;tab-size:4}\n"
    ".source td{padding:0 .5rem;vertical-align:top;white-space:pre-wrap;overflow-wrap:anywhere}\n"
    ".source .number,.source .mark{white-space:nowrap;width:4ch;user-select:none}\n"
    ".source .number{color:var(--faint)}tr{scroll-margin-top:4rem}"
    "tr:target{outline:2px solid var(--word)}\n"
    "[data-c=M]{background:var(--must)}[data-c=m]{background:var(--may)}"
    "[data-c=u]{background:var(--open)}[data-c=i],[data-c=i] *{color:var(--faint)!important}\n"
    ".mark[data-c=M]::before{content:'MUST'}.mark[data-c=m]::before{content:'MAY'}"
    ".mark[data-c=u]::before{content:'?'}.mark[data-c=i]::before{content:'\\b7'}\n"
    ".k{color:var(--word)}.l{color:var(--value)}.c{color:var(--faint);font-style:italic}\n"
    "@media print{*{print-color-adjust:exact}.scroll{max-height:none}}\n";

// Each option holds a letter for each statement; `data-s` lists the statements that a cell shows.
static const char SCRIPT[] =
    "for (const menu of document.querySelectorAll('select')) {\n"
    "  const paint = () => {\n"
    "    for (const cell of menu.closest('section').querySelectorAll('[data-s]')) {\n"
    "      const held = cell.dataset.s.trim().split(' ').map(s => menu.value[s]);\n"
    "      cell.dataset.c = [...'Mmui'].find(letter => held.includes(letter));\n"
    "    }\n"
    "  };\n"
    "  menu.addEventListener('change', paint);\n"
    "  paint();\n"
    "}\n";

// From the strongest class to the weakest, as the script has them.
static const char LETTERS[] = "Mmui";

static char letter_of(element_class_t element_class) {
    return element_class == CLASS_UNDECIDED    ? 'u'
           : element_class == CLASS_IRRELEVANT ? 'i'
                                               : LETTERS[element_class == CLASS_MAY];
}

static char stronger(char a, char b) {
    return a && strchr(LETTERS, a) < strchr(LETTERS, b) ? a : b;
}

// Bytes that are no text become a substitute, as on the screen.
static void put_bytes(FILE *stream, const char *text, size_t length) {
    for (size_t at = 0, size; at < length; at += size) {
        uint32_t character;
        size = text_next(text + at, length - at, &character, NULL);
        if (text[at] == '\t' || (character < 127 && !strchr("<>&\"'", (int)character)))
            fputc(text[at] == '\t' ? '\t' : (int)character, stream);
        else
            fprintf(stream, "&#%u;", character);
    }
}

static void put_text(FILE *stream, const char *before, const char *text, const char *after) {
    fputs(before, stream);
    put_bytes(stream, text, strlen(text));
    fputs(after, stream);
}

// Frees the line.
static void put_line(FILE *stream, const char *before, line_t *line, const char *after) {
    put_text(stream, before, line_text(line), after);
    line_free(line);
}

static void put_link(FILE *stream, const matrix_t *matrix, span_t span, const char *text) {
    fprintf(stream, "<a href=\"#L%zu-%u-%u\">", matrix->index, span.file,
            span_line(matrix->model, span));
    put_text(stream, "", text, "</a>");
}

static void put_elements(FILE *stream, const matrix_t *matrix, const bitset_t *elements) {
    const char *comma = "";
    BITSET_EACH (index, elements) {
        const element_t *element = &matrix->system->elements.items[index];
        fputs(comma, stream);
        put_link(stream, matrix, element->span, element->name);
        comma = ", ";
    }
}

static void put_findings(FILE *stream, const matrix_t *matrix) {
    fputs("<h2>Findings</h2>\n<ul>\n", stream);
    line_t line = {0};
    for (size_t i = 0; i < matrix->findings->count; i++) {
        const finding_t *finding = &matrix->findings->items[i];
        put_text(stream, "<li><b class=bad>", finding_word(finding), "</b> ");
        if (finding->goal != NONE) {
            const goal_t *goal = &matrix->system->goals.items[finding->goal];
            put_link(stream, matrix, goal->span, goal->name);
        }
        line_add_finding(&line, matrix->model, matrix->system, finding);
        put_line(stream, finding->goal == NONE ? "" : ": ", &line, "<br><small>");
        line_add(&line, STYLE_DIM, conflict_words(&finding->conflict));
        put_line(stream, "", &line, "");
        put_elements(stream, matrix, finding->conflict.elements);
        fputs("</small>\n", stream);
    }
    line_add_audit_remark(&line, matrix->audit, matrix->index);
    put_line(stream, "</ul>\n<p>", &line, "</p>\n");
}

static void put_figures(FILE *stream, const matrix_t *matrix, size_t ivc, size_t must, size_t may) {
    const size_t figures[] = {ivc, must, may};
    for (size_t i = 0; i < COUNT(figures); i++)
        fprintf(stream, "<td class=number>%zu<small>%u%%</small>", figures[i],
                percent_of(figures[i], matrix->rows.count));
}

static void put_properties(FILE *stream, const matrix_t *matrix) {
    fputs("<h2>Properties</h2>\n<div class=scroll><table class=grid><thead><tr><th>Property"
          "<th>Verdict<th class=number>IVC<th class=number>MUST<th class=number>MAY</thead>\n",
          stream);
    for (uint32_t index = 0; index < matrix->system->goals.count; index++) {
        const goal_t *goal = &matrix->system->goals.items[index];
        const column_t *column = matrix_column(matrix, index);
        if (!matrix_lists(matrix, index))
            continue;
        bool valid = matrix->subject->outcomes.items[index].result.verdict == VERDICT_VALID;
        fputs("<tr><td>", stream);
        put_link(stream, matrix, goal->span, goal->name);
        line_t line = {0};
        matrix_add_verdict(matrix, index, &line);
        put_line(stream, valid && !matrix_flag(matrix, index) ? "<td>" : "<td class=bad>", &line,
                 "");
        if (column && valid)
            put_figures(stream, matrix, column->ivc, column->must, column->may);
        else
            fputs("<td colspan=3>", stream);
        fputc('\n', stream);
    }
    fputs("<tr><th colspan=2>All together", stream);
    put_figures(stream, matrix, bitset_count(matrix->all.ivc), bitset_count(matrix->all.must),
                bitset_count(matrix->all.may));
    fputs("</table></div>\n<p><small>IVC counts the elements of a smallest core, MUST those in "
          "every minimal core, and MAY those in some minimal core.</small></p>\n",
          stream);
}

static void put_matrix(FILE *stream, const matrix_t *matrix) {
    static const char *const marks[] = {[CLASS_UNDECIDED] = "?",
                                        [CLASS_MUST] = "&#9679;",
                                        [CLASS_MAY] = "&#9675;",
                                        [CLASS_IRRELEVANT] = "&#183;"};
    fputs("<h2>Traceability</h2>\n<p><small>&#9679; MUST, &#9675; MAY, &#183; irrelevant, "
          "? undecided</small></p>\n<div class=scroll><table class=\"grid matrix\"><thead><tr>"
          "<th>Element<th class=number>Line",
          stream);
    for (size_t i = 0; i < matrix->columns.count; i++)
        put_text(stream, "<th><div class=turned>",
                 matrix->system->goals.items[matrix->columns.items[i].goal].name, "</div>");
    fputs("</thead>\n", stream);
    BITSET_EACH (index, matrix->subject->elements) {
        const element_t *element = &matrix->system->elements.items[index];
        if (bitset_has(matrix->unneeded, index))
            continue;
        fputs("<tr><td>", stream);
        put_link(stream, matrix, element->span, element->name);
        fprintf(stream, "<td class=number>%u", span_line(matrix->model, element->span));
        for (size_t i = 0; i < matrix->columns.count; i++) {
            element_class_t held = outcome_class(matrix->columns.items[i].outcome, index);
            fprintf(stream, "<td data-c=%c>%s", letter_of(held), marks[held]);
        }
        fputc('\n', stream);
    }
    fputs("</table></div>\n", stream);
}

// The elements of one statement, in all calls, are coloured together.
typedef struct {
    VEC(span_t) spans;
    index_list_t of_row; // the statement of each of the matrix's rows
} statements_t;

static statements_t list_statements(const matrix_t *matrix) {
    statements_t statements = {0};
    map_t known = {0};
    for (size_t i = 0; i < matrix->rows.count; i++) {
        span_t span = matrix->system->elements.items[matrix->rows.items[i]].span;
        uint64_t key = (uint64_t)span.file << 32 | span.start;
        if (!map_get(&known, key)) {
            vec_push(&statements.spans, span);
            map_put(&known, key, statements.spans.count);
        }
        vec_push(&statements.of_row, (uint32_t)map_get(&known, key) - 1);
    }
    map_free(&known);
    return statements;
}

// A letter for each statement, for one property or, with a null column, for all.
static char *letters_of(const matrix_t *matrix, const statements_t *statements,
                        const column_t *column) {
    char *letters = xcalloc(statements->spans.count + 1, 1);
    for (size_t i = 0; i < matrix->rows.count; i++) {
        uint32_t element = matrix->rows.items[i];
        char *letter = &letters[statements->of_row.items[i]];
        *letter = stronger(*letter, letter_of(column ? outcome_class(column->outcome, element)
                                                     : matrix_class(matrix, element)));
    }
    return letters;
}

static void put_menu(FILE *stream, const matrix_t *matrix, const statements_t *statements) {
    fputs("<h2>Source</h2>\n<p class=menu><label>Colour for <select>", stream);
    for (size_t i = 0; i <= matrix->columns.count; i++) {
        const column_t *column = i ? &matrix->columns.items[i - 1] : NULL;
        char *letters = letters_of(matrix, statements, column);
        fprintf(stream, "<option value=\"%s\">", letters);
        put_text(stream, "",
                 column ? matrix->system->goals.items[column->goal].name : "all properties",
                 "</option>\n");
        free(letters);
    }
    fputs("</select></label> <span data-c=M>MUST</span> <span data-c=m>MAY</span> "
          "<span data-c=i>irrelevant</span> <span data-c=u>undecided</span></p>\n",
          stream);
}

typedef struct {
    const char *text, *letters;
    uint8_t *syntax;
    uint32_t *statement; // by byte, plus one
} painted_t;

static void put_tokens(FILE *stream, const painted_t *painted, size_t at, size_t end) {
    static const char classes[SYNTAX_PUNCTUATION + 1] = {
        [SYNTAX_COMMENT] = 'c', [SYNTAX_ANNOTATION] = 'k', [SYNTAX_KEYWORD] = 'k',
        [SYNTAX_TYPE] = 'k',    [SYNTAX_LITERAL] = 'l',    [SYNTAX_STRING] = 'l'};
    for (size_t next = at; at < end; at = next) {
        char name = classes[painted->syntax[at]];
        while (next < end && classes[painted->syntax[next]] == name)
            next++;
        if (name)
            fprintf(stream, "<span class=%c>", name);
        put_bytes(stream, painted->text + at, next - at);
        fputs(name ? "</span>" : "", stream);
    }
}

static void put_margin(FILE *stream, const painted_t *painted, span_t line) {
    char letter = 0;
    fputs("<td class=mark", stream);
    for (uint32_t at = line.start, last = 0; at < line.end; last = painted->statement[at++]) {
        uint32_t statement = painted->statement[at];
        if (!statement || statement == last)
            continue;
        fprintf(stream, "%s%u", letter ? " " : " data-s=\"", statement - 1);
        letter = stronger(letter, painted->letters[statement - 1]);
    }
    if (letter)
        fprintf(stream, "\" data-c=%c", letter);
    fputs("><td>", stream);
}

static void put_code(FILE *stream, const painted_t *painted, span_t line) {
    for (size_t at = line.start, next = at; at < line.end; at = next) {
        uint32_t statement = painted->statement[at];
        while (next < line.end && painted->statement[next] == statement)
            next++;
        if (statement)
            fprintf(stream, "<span data-s=%u data-c=%c>", statement - 1,
                    painted->letters[statement - 1]);
        put_tokens(stream, painted, at, next);
        fputs(statement ? "</span>" : "", stream);
    }
}

static void put_source(FILE *stream, const matrix_t *matrix, const statements_t *statements,
                       uint32_t file, const char *letters) {
    const source_t *source = &matrix->model->sources.items[file];
    painted_t painted = {source->text, letters, xcalloc(source->length, 1),
                         xcalloc(source->length, sizeof(uint32_t))};
    lustre_colour(source->text, source->length, painted.syntax);
    for (uint32_t i = 0; i < statements->spans.count; i++) {
        span_t span = statements->spans.items[i];
        for (uint32_t at = span.start; span.file == file && at < span.end; at++)
            painted.statement[at] = i + 1;
    }
    if (file)
        put_text(stream, "<h3>", source->path, "</h3>\n");
    fputs("<table class=source>\n", stream);
    for (uint32_t number = 1; number <= source->lines.count; number++) {
        span_t line = source_line_span(source, number);
        fprintf(stream, "<tr id=L%zu-%u-%u><td class=number>%u", matrix->index, file, number,
                number);
        put_margin(stream, &painted, line);
        put_code(stream, &painted, line);
        fputs("</td>\n", stream);
    }
    fputs("</table>\n", stream);
    free(painted.syntax);
    free(painted.statement);
}

static void put_subject(FILE *stream, const matrix_t *matrix) {
    put_text(stream, "<section>\n<h1>", matrix->model->sources.items[0].path, " <small>node ");
    put_text(stream, "", matrix->system->name, "</small></h1>\n");
    line_t line = {0};
    matrix_add_summary(matrix, &line);
    put_line(stream, "<p>", &line, ".</p>\n");
    put_findings(stream, matrix);
    put_properties(stream, matrix);
    if (bitset_count(matrix->unneeded)) {
        fputs("<h2>No property needs</h2>\n<p>", stream);
        put_elements(stream, matrix, matrix->unneeded);
        fputs("</p>\n", stream);
    }
    if (matrix->columns.count)
        put_matrix(stream, matrix);
    statements_t statements = list_statements(matrix);
    put_menu(stream, matrix, &statements);
    char *letters = letters_of(matrix, &statements, NULL);
    for (uint32_t file = 0; file < matrix->model->sources.count; file++)
        put_source(stream, matrix, &statements, file, letters);
    fputs("</section>\n", stream);
    free(letters);
    vec_free(&statements.spans);
    vec_free(&statements.of_row);
}

void coverage_html(const audit_t *audit, FILE *stream) {
    put_text(stream,
             "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
             "<meta name=viewport content=\"width=device-width\">\n<title>Coverage of ",
             audit->analysis->model->sources.items[0].path, "</title>\n");
    fprintf(stream, "<style>\n%s</style>\n", STYLE_SHEET);
    for (size_t i = 0; i < audit->analysis->subjects.count; i++) {
        matrix_t matrix = matrix_of(audit, i);
        put_subject(stream, &matrix);
        matrix_free(&matrix);
    }
    fprintf(stream, "<script>\n%s</script>\n</html>\n", SCRIPT);
}
