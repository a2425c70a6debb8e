#include "lustre/scalar.h"

void type_narrow(type_t *type, bool upper, value_t bound) {
    bool *has = upper ? &type->has_high : &type->has_low;
    value_t *old = upper ? &type->high : &type->low;
    if (!*has || (value_compare(bound, *old) < 0) == upper)
        *old = bound;
    *has = true;
}

uint32_t type_count(const type_t *type, uint32_t limit) {
    if (!type->has_low || !type->has_high)
        return limit + 1;
    value_t count = value_add(value_subtract(type->high, type->low), 1);
    return value_sign(count) <= 0            ? 0
           : value_compare(count, limit) > 0 ? limit + 1
                                             : (uint32_t)count;
}

value_t power_of_two(uint32_t exponent) {
    mpq_t number;
    mpq_init(number);
    mpz_setbit(mpq_numref(number), exponent);
    value_t power = value_from_mpq(number);
    mpq_clear(number);
    return power;
}

uint32_t type_bits(const type_t *type) {
    if (!type->inherent || type->enumeration || !type->has_low || !type->has_high)
        return 0;
    value_t size = value_add(value_subtract(type->high, type->low), 1);
    mpq_t number;
    mpq_init(number);
    value_to_mpq(size, number);
    uint32_t bits = (uint32_t)mpz_sizeinbase(mpq_numref(number), 2) - 1;
    mpq_clear(number);
    bool fits =
        size == power_of_two(bits) && (!type->low || value_add(type->low, type->high) == -1);
    return fits ? bits : 0;
}

char *lustre_type_text(const type_t *type) {
    uint32_t bits = type_bits(type);
    if (type->enumeration)
        return xstrdup(type->enumeration->name);
    if (bits == 8 || bits == 16 || bits == 32 || bits == 64)
        return xformat("%sint%u", type->low ? "" : "u", bits);
    if (bits)
        return xformat("%cint<%u>", type->low ? 's' : 'u', bits);
    const char *base = type->sort == SORT_BOOL ? "bool" : type->sort == SORT_INT ? "int" : "real";
    if (type->sort == SORT_BOOL || (!type->has_low && !type->has_high))
        return xstrdup(base);
    char *low = type->has_low ? value_text(type->low) : xstrdup("*");
    char *high = type->has_high ? value_text(type->high) : xstrdup("*");
    char *text = xformat("subrange [%s, %s] of %s", low, high, base);
    free(low);
    free(high);
    return text;
}
