/* Exact determinants by expansion arithmetic. An expansion holds a number as a sum of doubles whose
 * bits do not overlap, smallest first. Zeros are left out, so the work follows the precision that
 * the input really needs, and the last term has the sign of the whole. */
#include "geometry/outline/predicates.h"

#include <string.h>

enum {
    DIFFERENCE_TERMS = 2,
    QUADRATIC_TERMS = 4 * DIFFERENCE_TERMS * DIFFERENCE_TERMS,
    DETERMINANT_TERMS = 3 * 2 * QUADRATIC_TERMS * QUADRATIC_TERMS,
};

typedef struct expansion {
    double *terms;
    int count;
} expansion;

/* A rounded result, and what the rounding lost. */
typedef struct rounded {
    double value, error;
} rounded;

static rounded two_sum(double a, double b) {
    double sum = a + b;
    double b_part = sum - a;
    double a_part = sum - b_part;
    return (rounded){sum, (a - a_part) + (b - b_part)};
}

/* Dekker's split into halves of 26 bits, whose products are exact. */
static rounded split(double a) {
    double scaled = a * (0x1p27 + 1);
    double high = scaled - (scaled - a);
    return (rounded){high, a - high};
}

static rounded two_product(double a, double b) {
    rounded x = split(a), y = split(b);
    double product = a * b;
    double rest = product - x.value * y.value - x.error * y.value - x.value * y.error;
    return (rounded){product, x.error * y.error - rest};
}

static void append(expansion *to, double term) {
    if (term != 0) {
        to->terms[to->count++] = term;
    }
}

/* Adds `term` to the running sum `carry`, and appends what the new sum cannot hold. */
static double accumulate(expansion *to, double carry, double term) {
    rounded sum = two_sum(carry, term);
    append(to, sum.error);
    return sum.value;
}

/* Merges the terms of both by size. `total` has room for those of `part`. */
static void add(expansion *total, expansion part) {
    double *old = memmove(total->terms + part.count, total->terms, total->count * sizeof(double));
    int old_count = total->count;
    total->count = 0;
    double carry = 0;
    for (int i = 0, j = 0; i < old_count || j < part.count;) {
        bool takes_old = j == part.count || (i < old_count && fabs(old[i]) < fabs(part.terms[j]));
        carry = accumulate(total, carry, takes_old ? old[i++] : part.terms[j++]);
    }
    append(total, carry);
}

/* `a` has at most QUADRATIC_TERMS, and `sign` is 1 or -1. */
static void add_product(expansion *total, expansion a, expansion b, double sign) {
    for (int j = 0; j < b.count; j++) {
        double terms[2 * QUADRATIC_TERMS];
        expansion scaled = {terms, 0};
        double carry = 0;
        for (int i = 0; i < a.count; i++) {
            rounded product = two_product(a.terms[i], sign * b.terms[j]);
            carry = accumulate(&scaled, carry, product.error);
            carry = accumulate(&scaled, carry, product.value);
        }
        append(&scaled, carry);
        add(total, scaled);
    }
}

static expansion subtract(double a, double b, double terms[DIFFERENCE_TERMS]) {
    expansion difference = {terms, 0};
    append(&difference, accumulate(&difference, a, -b));
    return difference;
}

static double leading_term(expansion number) {
    return number.count == 0 ? 0 : number.terms[number.count - 1];
}

double sv_exact_orientation(sv_vec2 a, sv_vec2 b, sv_vec2 c) {
    double room[4][DIFFERENCE_TERMS], terms[QUADRATIC_TERMS];
    expansion determinant = {terms, 0};
    add_product(&determinant, subtract(a.x, c.x, room[0]), subtract(b.y, c.y, room[1]), 1);
    add_product(&determinant, subtract(a.y, c.y, room[2]), subtract(b.x, c.x, room[3]), -1);
    return leading_term(determinant);
}

double sv_exact_in_circle(sv_vec2 a, sv_vec2 b, sv_vec2 c, sv_vec2 d) {
    const sv_vec2 corners[3] = {a, b, c};
    double room[2][3][DIFFERENCE_TERMS];
    expansion x[3], y[3];
    for (int i = 0; i < 3; i++) {
        x[i] = subtract(corners[i].x, d.x, room[0][i]);
        y[i] = subtract(corners[i].y, d.y, room[1][i]);
    }
    double terms[DETERMINANT_TERMS];
    expansion determinant = {terms, 0};
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        double squared_terms[QUADRATIC_TERMS], minor_terms[QUADRATIC_TERMS];
        expansion squared = {squared_terms, 0}, minor = {minor_terms, 0};
        add_product(&squared, x[i], x[i], 1);
        add_product(&squared, y[i], y[i], 1);
        add_product(&minor, x[j], y[k], 1);
        add_product(&minor, x[k], y[j], -1);
        add_product(&determinant, squared, minor, 1);
    }
    return leading_term(determinant);
}
