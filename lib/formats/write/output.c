#include "formats/write/output.h"

#include "formats/text/ascii.h"
#include "geometry/base/job.h"

enum {
    BYTES_PER_STEP = 24, /* about what a vertex or a triangle takes */
};

bool sv_output_flush(sv_output *output) {
    if (!output->failed && output->used > 0) {
        output->failed = !output->sink.write(output->sink.context, output->buffer, output->used) ||
                         !job_advance(output->job, output->used / BYTES_PER_STEP);
    }
    output->used = 0;
    return !output->failed;
}

void sv_output_bytes(sv_output *output, const void *bytes, size_t size) {
    const char *next = bytes;
    while (size > 0) {
        if (output->used == sizeof output->buffer) {
            sv_output_flush(output);
        }
        size_t room = sizeof output->buffer - output->used;
        size_t piece = size < room ? size : room;
        memcpy(output->buffer + output->used, next, piece);
        output->used += piece;
        next += piece;
        size -= piece;
    }
}

void sv_output_text(sv_output *output, const char *text) {
    sv_output_bytes(output, text, strlen(text));
}

void sv_output_numbers(sv_output *output, const double *values, size_t count, char separator) {
    for (size_t i = 0; i < count; i++) {
        if (sizeof output->buffer - output->used <= SV_DOUBLE_TEXT_SIZE) {
            sv_output_flush(output);
        }
        if (i > 0) {
            output->buffer[output->used++] = separator;
        }
        output->used += sv_double_to_text(values[i], output->buffer + output->used);
    }
}

void sv_output_number(sv_output *output, double value) {
    sv_output_numbers(output, &value, 1, ' ');
}

void sv_output_json_string(sv_output *output, const char *text) {
    sv_output_text(output, "\"");
    for (sv_span rest = span_of(text); rest.size > 0;) {
        char escaped[256];
        sv_output_bytes(output, escaped, sv_json_escape(&rest, escaped, sizeof escaped));
    }
    sv_output_text(output, "\"");
}
