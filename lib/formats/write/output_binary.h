/* Little-endian numbers, whatever the machine's own order. */
#ifndef SELVAGE_OUTPUT_BINARY_H
#define SELVAGE_OUTPUT_BINARY_H

#include "formats/write/output.h"

#include <string.h>

static inline void sv_output_uint32(sv_output *output, uint32_t value) {
    if (sizeof output->buffer - output->used < sizeof value) {
        sv_output_flush(output);
    }
    unsigned char bytes[] = {(unsigned char)value, (unsigned char)(value >> 8),
                             (unsigned char)(value >> 16), (unsigned char)(value >> 24)};
    memcpy(output->buffer + output->used, bytes, sizeof bytes);
    output->used += sizeof bytes;
}

/* Rounds `value`, which must be within a float's range. */
static inline void sv_output_float32(sv_output *output, double value) {
    float rounded = (float)value;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    sv_output_uint32(output, bits);
}

static inline void sv_output_float32_vector(sv_output *output, sv_vec3 vector) {
    sv_output_float32(output, vector.x);
    sv_output_float32(output, vector.y);
    sv_output_float32(output, vector.z);
}

static inline void sv_output_float64(sv_output *output, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    sv_output_uint32(output, (uint32_t)bits);
    sv_output_uint32(output, (uint32_t)(bits >> 32));
}

static inline void sv_output_triangle(sv_output *output, sv_triangle triangle) {
    for (int k = 0; k < 3; k++) {
        sv_output_uint32(output, triangle.v[k]);
    }
}

#endif
