/* Buffered writing to a sink. Once the sink has refused or the job is cancelled, later writes do
 * nothing, so a writer need not check them; a long loop may stop early on `failed`. */
#ifndef SELVAGE_OUTPUT_H
#define SELVAGE_OUTPUT_H

#include <selvage/io.h>

#include <string.h>

typedef struct sv_output {
    sv_sink sink;
    sv_job *job; /* advanced by what is written; may be NULL */
    bool failed;
    size_t used;
    char buffer[16 * 1024];
} sv_output;

void sv_output_bytes(sv_output *output, const void *bytes, size_t size);
void sv_output_text(sv_output *output, const char *text);

/* The shortest text that reads back as the finite `value`. */
void sv_output_number(sv_output *output, double value);

/* `count` numbers with `separator` between them. */
void sv_output_numbers(sv_output *output, const double *values, size_t count, char separator);

/* Quoted and escaped. Bytes that are not UTF-8 become U+FFFD. */
void sv_output_json_string(sv_output *output, const char *text);

/* Hands the sink what is buffered. False once the output has failed. */
bool sv_output_flush(sv_output *output);

/* Little-endian numbers, whatever the machine's own order. */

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
