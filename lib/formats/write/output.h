/* Buffered writing to a sink. Once the sink has refused, later writes do nothing, so a writer need
 * not check them; a long loop may stop early on `failed`. */
#ifndef SELVAGE_OUTPUT_H
#define SELVAGE_OUTPUT_H

#include <selvage/io.h>

typedef struct sv_output {
    sv_sink sink;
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

/* Hands the sink what is buffered. False when it has ever refused. */
bool sv_output_flush(sv_output *output);

#endif
