/* Unlike fmin and fmax, each of these is one instruction. Where either is NaN, they give `b`. */
#ifndef SELVAGE_SCALAR_H
#define SELVAGE_SCALAR_H

static inline double smaller(double a, double b) {
    return a < b ? a : b;
}

static inline double larger(double a, double b) {
    return a > b ? a : b;
}

#endif
