#include "formats/text/source.h"

#include "formats/text/ascii.h"
#include "formats/text/encoding.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static sv_span trimmed(sv_span text) {
    while (span_starts_with(text, "\xEF\xBB\xBF")) {
        text = span_between(text.start + 3, span_end(text));
    }
    /* A line break may stand on either side of the padding; one before it stays. */
    for (size_t size = text.size; size > 0; size--) {
        char last = text.start[size - 1];
        if (last == '\0' || last == '\x1A') {
            text.size = size - 1;
        } else if (!text_is_line_end(last)) {
            break;
        }
    }
    return text;
}

sv_status sv_source_open(const void *bytes, size_t size, sv_error *error, sv_source *source) {
    sv_span text = {size > 0 ? bytes : "", size};
    *source = (sv_source){.bytes = text, .error = error};
    sv_encoding encoding = sv_encoding_detect(text);
    if (encoding.unit_size > 1) {
        sv_status status =
            sv_utf8_convert(source->bytes, encoding, &source->converted, &text.size, error);
        if (status != SV_OK) {
            return status;
        }
        text.start = source->converted;
    }
    source->text = trimmed(text);
    return SV_OK;
}

void sv_source_close(sv_source *source) {
    free(source->converted);
    source->converted = NULL;
}

sv_status sv_source_require_utf8(sv_source *source) {
    if (sv_utf8_valid_prefix(source->text) == source->text.size) {
        return SV_OK;
    }
    char *copy = NULL;
    sv_status status = sv_utf8_copy_quoted(source->text, &copy, source->error);
    if (status != SV_OK) {
        return status;
    }
    free(source->converted);
    source->converted = copy;
    source->text = span_of(copy);
    return SV_OK;
}

void sv_source_locate(const sv_source *source, const char *at) {
    if (source->error != NULL) {
        source->error->line = text_line_at(source->text, at);
        source->error->offset = source->converted == NULL ? at - source->bytes.start : -1;
    }
}

void sv_source_describe(const sv_source *source, const char *at, const char *format, ...) {
    sv_error *error = source->error;
    if (error == NULL) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    /* A message that did not fit may end within a character. */
    error->message[sv_utf8_valid_prefix(span_of(error->message))] = '\0';
    error->status = SV_INVALID_MESH;
    sv_source_locate(source, at);
}
