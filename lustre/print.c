// A term is laid out as a row of pieces, each a text or a smaller term. The pieces wait on a
// stack of their own, so a deep term costs no recursion.
#include "lustre/print.h"

// Sharing can make a small term a huge text, which is then cut short.
enum { LONGEST_TEXT = 4 << 20, LONGEST_DECIMALS = 20, ENUM_SEARCH_STEPS = 400 };

typedef enum {
    L_IF,
    L_ARROW,
    L_IMPLIES,
    L_OR,
    L_AND,
    L_COMPARE,
    L_SUM,
    L_PRODUCT,
    L_UNARY,
    L_ATOM
} level_t;

typedef struct {
    const char *text; // or null for a term
    term_t term;
    level_t level; // below which it needs parentheses
    const enumeration_t *enumeration;
    bool bare; // a machine integer needs no cast here
} piece_t;

typedef struct {
    const system_t *system;
    terms_t *terms;
    dialect_t *dialect;
    VEC(piece_t) row, pending;
    arena_t arena;
} printer_t;

static void say(printer_t *p, const char *text) {
    vec_push(&p->row, (piece_t){.text = text});
}

// Takes the text.
static void say_owned(printer_t *p, char *text) {
    say(p, arena_text(&p->arena, text, strlen(text)));
    free(text);
}

static void put(printer_t *p, term_t term, level_t level) {
    vec_push(&p->row, (piece_t){.term = term, .level = level});
}

static void put_typed(printer_t *p, term_t term, level_t level, const enumeration_t *enumeration) {
    vec_push(&p->row, (piece_t){NULL, term, level, enumeration, .bare = true});
}

static level_t infix(printer_t *p, term_t a, const char *op, term_t b, level_t level) {
    put(p, a, level);
    say(p, op);
    put(p, b, level + 1);
    return level;
}

static level_t join(printer_t *p, const term_t *args, size_t count, const char *op, level_t level) {
    for (size_t i = 0; i < count; i++) {
        say(p, i ? op : "");
        put(p, args[i], args[i]->op == TERM_AND && level == L_AND ? level : level + 1);
    }
    return level;
}

static const variable_t *variable_of(const printer_t *p, term_t term) {
    bool reads = term->op == TERM_VAR || term->op == TERM_PRE;
    return reads ? &p->system->variables.items[term->payload] : NULL;
}

static const enumeration_t *own_enumeration(const printer_t *p, term_t term) {
    const variable_t *variable = variable_of(p, term);
    return variable && (!p->dialect || p->dialect->keeps_enums) ? variable->type.enumeration : NULL;
}

// Could the term be of an enum? Notes the enum of the variables among its branches.
static bool fits_enum(const printer_t *p, term_t term, const enumeration_t **found, value_t *most,
                      int *steps) {
    if (--*steps < 0)
        return false;
    if (term->op == TERM_ITE)
        return fits_enum(p, term->args[1], found, most, steps) &&
               fits_enum(p, term->args[2], found, most, steps);
    if (term->op == TERM_CONST) {
        *most = term->payload > *most ? term->payload : *most;
        return term->payload >= 0;
    }
    const enumeration_t *own = own_enumeration(p, term);
    if (!own || (*found && *found != own))
        return false;
    *found = own;
    return true;
}

static const enumeration_t *common_enumeration(const printer_t *p, term_t a, term_t b) {
    const enumeration_t *found = NULL;
    value_t most = 0;
    int steps = ENUM_SEARCH_STEPS;
    bool fits = a->sort == SORT_INT && fits_enum(p, a, &found, &most, &steps) &&
                fits_enum(p, b, &found, &most, &steps);
    return fits && found && most < found->count ? found : NULL;
}

static level_t lay_out_real(printer_t *p, value_t value) {
    value_t scaled = value_abs(value);
    size_t decimals = 0;
    do
        scaled = value_multiply(scaled, 10);
    while (++decimals < LONGEST_DECIMALS && !value_is_integer(scaled));
    if (!value_is_integer(scaled))
        return infix(p, term_const(p->terms, SORT_REAL, value_numerator(value)), " / ",
                     term_const(p->terms, SORT_REAL, value_denominator(value)), L_PRODUCT);
    char *digits = value_text(scaled);
    size_t length = strlen(digits), whole = length > decimals ? length - decimals : 0;
    say_owned(p, xformat("%s%s%.*s.%.*s%s", value_sign(value) < 0 ? "-" : "", whole ? "" : "0",
                         (int)whole, digits, (int)(decimals - (length - whole)),
                         "00000000000000000000", digits + whole));
    free(digits);
    return value_sign(value) < 0 ? L_UNARY : L_ATOM;
}

static void note_enum_as_number(printer_t *p) {
    if (p->dialect)
        p->dialect->enum_as_number = true;
}

static level_t lay_out_constant(printer_t *p, piece_t piece) {
    term_t term = piece.term;
    if (term->sort == SORT_REAL)
        return lay_out_real(p, term->payload);
    type_t type = {.sort = term->sort, .enumeration = piece.enumeration};
    say_owned(p, type_value_text(&type, term->payload));
    return value_sign(term->payload) < 0 ? L_UNARY : L_ATOM;
}

static level_t lay_out_variable(printer_t *p, piece_t piece) {
    term_t term = piece.term;
    const variable_t *variable = variable_of(p, term);
    bool delayed = term->op == TERM_PRE;
    if (!p->dialect && variable->definition && strncmp(variable->name, "~pre~", 5) == 0) {
        say(p, delayed ? "pre " : "");
        piece.term = variable->definition;
        piece.level = L_UNARY;
        vec_push(&p->row, piece);
        return L_UNARY;
    }
    const enumeration_t *own = own_enumeration(p, term);
    if (own != piece.enumeration)
        note_enum_as_number(p);
    bool cast =
        own ? own != piece.enumeration : !p->dialect && !piece.bare && type_bits(&variable->type);
    say(p, cast ? "int(" : "");
    say(p, delayed ? "pre " : "");
    say(p, p->dialect ? p->dialect->variables[term->payload] : variable->name);
    say(p, cast ? ")" : "");
    return delayed && !cast ? L_UNARY : L_ATOM;
}

static bool is_negative(term_t addend) {
    term_t factor = addend->op == TERM_MUL ? addend->args[0] : addend;
    return factor->op == TERM_CONST && value_sign(factor->payload) < 0;
}

static level_t lay_out_sum(printer_t *p, term_t sum) {
    put(p, sum->args[0], L_SUM);
    for (uint32_t i = 1; i < sum->count; i++) {
        term_t addend = sum->args[i];
        say(p, is_negative(addend) ? " - " : " + ");
        put(p, is_negative(addend) ? term_scale(p->terms, -1, addend) : addend, L_PRODUCT);
    }
    return L_SUM;
}

static level_t lay_out_product(printer_t *p, term_t a, term_t b) {
    if (a->op == TERM_CONST && a->payload == -1) {
        say(p, "-");
        // Two minus signs would start a comment.
        put(p, b, b->op == TERM_PRE ? L_UNARY : L_ATOM);
        return L_UNARY;
    }
    if (a->op == TERM_CONST && value_numerator(a->payload) == 1)
        return infix(p, b, " / ", term_const(p->terms, a->sort, value_denominator(a->payload)),
                     L_PRODUCT);
    return infix(p, a, " * ", b, L_PRODUCT);
}

// The outcomes of a comparison that make it true.
enum { BELOW = 1, SAME = 2, ABOVE = 4, ANY_ORDER = BELOW | SAME | ABOVE };

static unsigned mirrored(unsigned orders) {
    return (orders & SAME) | (orders & BELOW ? ABOVE : 0) | (orders & ABOVE ? BELOW : 0);
}

static level_t compare(printer_t *p, term_t a, unsigned orders, term_t b,
                       const enumeration_t *enumeration) {
    static const char *const relations[] = {[BELOW] = " < ",          [SAME] = " = ",
                                            [BELOW | SAME] = " <= ",  [ABOVE] = " > ",
                                            [BELOW | ABOVE] = " <> ", [SAME | ABOVE] = " >= "};
    put_typed(p, a, L_SUM, enumeration);
    say(p, relations[orders]);
    put_typed(p, b, L_SUM, enumeration);
    return L_COMPARE;
}

static bool admits(unsigned orders, value_t value, value_t bound) {
    int order = value_compare(value, bound);
    return orders & (order < 0 ? BELOW : order ? ABOVE : SAME);
}

// An enum has no order in Lustre, so `mode <= 1` lists the constants that it admits or excludes.
static level_t compare_enum(printer_t *p, term_t term, unsigned orders, value_t bound) {
    const enumeration_t *enumeration = own_enumeration(p, term);
    uint32_t admitted = 0, listed = 0;
    for (uint32_t i = 0; i < enumeration->count; i++)
        admitted += admits(orders, i, bound);
    bool positive =
        orders == SAME || (orders != (BELOW | ABOVE) && 2 * admitted <= enumeration->count);
    for (uint32_t i = 0; i < enumeration->count; i++) {
        if (admits(orders, i, bound) != positive)
            continue;
        say(p, !listed++ ? "" : positive ? " or " : " and ");
        compare(p, term, positive ? SAME : BELOW | ABOVE, term_const(p->terms, SORT_INT, i),
                enumeration);
    }
    if (!listed)
        say(p, positive ? "false" : "true");
    return listed <= 1 ? L_COMPARE : positive ? L_OR : L_AND;
}

// Moves what is subtracted to the other side: `x - y <= -1` is `x < y`.
static level_t compare_with_constant(printer_t *p, term_t sum, unsigned orders, value_t bound) {
    size_t count = sum->op == TERM_ADD ? sum->count : 1, sizes[2] = {0};
    term_t *sides[2];
    for (int side = 0; side < 2; side++)
        sides[side] = arena_alloc(&p->arena, (count + 1) * sizeof(term_t));
    for (size_t i = 0; i < count; i++) {
        term_t addend = sum->op == TERM_ADD ? sum->args[i] : sum;
        bool moves = is_negative(addend);
        if (addend->op == TERM_CONST)
            bound = value_subtract(bound, addend->payload);
        else
            sides[moves][sizes[moves]++] = moves ? term_scale(p->terms, -1, addend) : addend;
    }
    int left = !sizes[0], right = !left;
    if (left) {
        orders = mirrored(orders);
        bound = value_negate(bound);
    }
    if (!sizes[right] && sizes[left] == 1 && own_enumeration(p, sides[left][0]))
        return compare_enum(p, sides[left][0], orders, bound);
    if (sum->sort == SORT_INT && sizes[right] &&
        ((bound == -1 && (orders == (BELOW | SAME) || orders == ABOVE)) ||
         (bound == 1 && (orders == (ABOVE | SAME) || orders == BELOW)))) {
        orders ^= SAME;
        bound = 0;
    }
    sides[right][sizes[right]++] = term_const(p->terms, sum->sort, bound);
    return compare(p, term_make(p->terms, TERM_ADD, sum->sort, 0, sides[left], sizes[left]), orders,
                   term_make(p->terms, TERM_ADD, sum->sort, 0, sides[right], sizes[right]), NULL);
}

static level_t lay_out_comparison(printer_t *p, term_t term, bool negated) {
    term_t a = term->args[0], b = term->args[1];
    unsigned orders = term->op == TERM_EQ ? SAME : term->op == TERM_LT ? BELOW : BELOW | SAME;
    orders ^= negated ? ANY_ORDER : 0;
    const enumeration_t *enumeration = term->op == TERM_EQ ? common_enumeration(p, a, b) : NULL;
    if (a->op == TERM_CONST && !enumeration)
        return compare_with_constant(p, b, mirrored(orders), a->payload);
    if (b->op == TERM_CONST && !enumeration)
        return compare_with_constant(p, a, orders, b->payload);
    return compare(p, a, orders, b, enumeration);
}

static level_t lay_out_negation(printer_t *p, term_t operand) {
    if (operand->op == TERM_EQ || operand->op == TERM_LE || operand->op == TERM_LT)
        return lay_out_comparison(p, operand, true);
    if (operand->op == TERM_INIT) {
        say(p, "false -> true");
        return L_ARROW;
    }
    say(p, "not ");
    put(p, operand, L_UNARY);
    return L_UNARY;
}

// The negations that a disjunction starts with are a premise.
static level_t lay_out_disjunction(printer_t *p, term_t term) {
    uint32_t premises = 0;
    for (; premises + 1 < term->count && term->args[premises]->op == TERM_NOT; premises++) {
        say(p, premises ? " and " : "");
        bool alone = !premises && (term->count == 2 || term->args[1]->op != TERM_NOT);
        put(p, term->args[premises]->args[0], alone ? L_OR : L_AND);
    }
    if (!premises)
        return join(p, term->args, term->count, " or ", L_OR);
    say(p, " => ");
    if (premises + 1 == term->count)
        put(p, term->args[premises], L_IMPLIES);
    else
        join(p, term->args + premises, term->count - premises, " or ", L_OR);
    return L_IMPLIES;
}

static level_t lay_out_division(printer_t *p, term_t term) {
    // `-a div b` would draw a warning.
    put(p, term->args[0], term->op == TERM_DIVIDE ? L_PRODUCT : L_ATOM);
    say(p, term->op == TERM_DIVIDE ? " / " : term->op == TERM_DIV ? " div " : " mod ");
    put(p, term->args[1], L_UNARY);
    return L_PRODUCT;
}

// Is this what system_divide makes?
static bool is_guarded_division(const printer_t *p, term_t term) {
    term_t fallback = term->args[1], quotient = term->args[2];
    return fallback->op == TERM_APPLY &&
           p->system->functions.items[fallback->payload].name[0] == '~' &&
           (quotient->op == TERM_DIVIDE || quotient->op == TERM_DIV || quotient->op == TERM_MOD) &&
           quotient->args[0] == fallback->args[0] &&
           term->args[0] == term_is(p->terms, quotient->args[1], 0);
}

static level_t lay_out_choice(printer_t *p, piece_t piece) {
    term_t term = piece.term;
    if (is_guarded_division(p, term)) {
        if (piece.enumeration)
            note_enum_as_number(p);
        return lay_out_division(p, term->args[2]);
    }
    bool arrow = term->args[0]->op == TERM_INIT;
    if (!arrow) {
        say(p, "if ");
        put(p, term->args[0], L_ARROW);
        say(p, " then ");
    }
    vec_push(&p->row, (piece_t){NULL, term->args[1], arrow ? L_IMPLIES : L_ARROW,
                                .enumeration = piece.enumeration});
    say(p, arrow ? " -> " : " else ");
    vec_push(&p->row, (piece_t){NULL, term->args[2], L_IF, .enumeration = piece.enumeration});
    // An `if` reaches as far right as it can, so an arrow that ends in one is as weak.
    return arrow && term->args[2]->op != TERM_ITE ? L_ARROW : L_IF;
}

static level_t lay_out_call(printer_t *p, const char *name, term_t term) {
    say(p, name);
    say(p, "(");
    for (uint32_t i = 0; i < term->count; i++) {
        term_t argument = term->args[i];
        say(p, i ? ", " : "");
        bool typed = term->op == TERM_APPLY && !p->dialect;
        put_typed(p, argument, L_IF, typed ? own_enumeration(p, argument) : NULL);
    }
    say(p, ")");
    return L_ATOM;
}

static term_t bit_of(terms_t *terms, term_t term, value_t weight) {
    term_t shifted = term_binary(terms, TERM_DIV, term, term_const(terms, SORT_INT, weight));
    return term_is(terms, term_binary(terms, TERM_MOD, shifted, term_const(terms, SORT_INT, 2)), 1);
}

static level_t lay_out_bit_and(printer_t *p, term_t term) {
    terms_t *terms = p->terms;
    if (!p->dialect) {
        for (int side = 0; side < 2; side++) {
            say_owned(p, xformat("%suint<%d>(", side ? ") && " : "int(", (int)term->payload));
            put_typed(p, term->args[side], L_IF, NULL);
        }
        say(p, "))");
        return L_ATOM;
    }
    for (uint32_t bit = 0; bit < term->payload; bit++) {
        value_t weight = power_of_two(bit);
        term_t both = term_and(terms, bit_of(terms, term->args[0], weight),
                               bit_of(terms, term->args[1], weight));
        say(p, bit ? " + " : "");
        put(p,
            term_ite(terms, both, term_const(terms, SORT_INT, weight),
                     term_const(terms, SORT_INT, 0)),
            L_PRODUCT);
    }
    return L_SUM;
}

static level_t lay_out_application(printer_t *p, term_t term) {
    if (!p->dialect)
        return lay_out_call(p, p->system->functions.items[term->payload].name, term);
    bitset_add(p->dialect->applied, (size_t)term->payload);
    return lay_out_call(p, p->dialect->functions[term->payload], term);
}

// Fills the row, and returns how tightly it binds.
static level_t lay_out(printer_t *p, piece_t piece) {
    term_t term = piece.term;
    if (piece.enumeration && term->op != TERM_CONST && term->op != TERM_ITE &&
        !variable_of(p, term))
        note_enum_as_number(p);
    switch ((term_op_t)term->op) {
    case TERM_CONST:
        return lay_out_constant(p, piece);
    case TERM_VAR:
    case TERM_PRE:
        return lay_out_variable(p, piece);
    case TERM_INIT:
        say(p, "true -> false");
        return L_ARROW;
    case TERM_NOT:
        return lay_out_negation(p, term->args[0]);
    case TERM_AND:
        return join(p, term->args, term->count, " and ", L_AND);
    case TERM_OR:
        return lay_out_disjunction(p, term);
    case TERM_ITE:
        return lay_out_choice(p, piece);
    case TERM_EQ:
    case TERM_LE:
    case TERM_LT:
        return lay_out_comparison(p, term, false);
    case TERM_ADD:
        return lay_out_sum(p, term);
    case TERM_MUL:
        return lay_out_product(p, term->args[0], term->args[1]);
    case TERM_DIVIDE:
    case TERM_DIV:
    case TERM_MOD:
        return lay_out_division(p, term);
    case TERM_TO_REAL:
        return lay_out_call(p, "real", term);
    case TERM_FLOOR:
        return lay_out_call(p, "floor", term);
    case TERM_BIT_AND:
        return lay_out_bit_and(p, term);
    case TERM_APPLY:
        return lay_out_application(p, term);
    default: // a solver's own, which Lustre cannot say
        say_owned(p, xformat("~solver~%u", term->id));
        return L_ATOM;
    }
}

static void expand(printer_t *p, piece_t piece) {
    p->row.count = 0;
    bool bracketed = lay_out(p, piece) < piece.level;
    if (bracketed)
        vec_push(&p->pending, (piece_t){.text = ")"});
    while (p->row.count) {
        piece_t last = vec_pop(&p->row);
        vec_push(&p->pending, last);
    }
    if (bracketed)
        vec_push(&p->pending, (piece_t){.text = "("});
}

static void append(text_t *out, const char *text) {
    size_t length = strlen(text);
    vec_reserve(out, out->count + length + 1);
    memcpy(out->items + out->count, text, length + 1);
    out->count += length;
}

void print_term(text_t *out, const system_t *system, term_t term, const enumeration_t *enumeration,
                dialect_t *dialect) {
    printer_t p = {system, system->terms, .dialect = dialect};
    if (!dialect && !enumeration)
        enumeration = common_enumeration(&p, term, term);
    expand(&p, (piece_t){NULL, term, L_IF, enumeration, true});
    while (p.pending.count && (dialect || out->count < LONGEST_TEXT)) {
        piece_t piece = vec_pop(&p.pending);
        if (!piece.text && dialect) {
            piece.text = (const char *)(uintptr_t)map_get(&dialect->named, piece.term->id);
            if (piece.text && piece.enumeration)
                note_enum_as_number(&p);
        }
        if (piece.text)
            append(out, piece.text);
        else
            expand(&p, piece);
    }
    append(out, p.pending.count ? " ..." : "");
    vec_free(&p.row);
    vec_free(&p.pending);
    arena_free(&p.arena);
}

char *lustre_term_text(const system_t *system, term_t term) {
    text_t text = {0};
    print_term(&text, system, term, NULL, NULL);
    return text.items;
}
