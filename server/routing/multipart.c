#include "routing/multipart.h"

#include <stdio.h>
#include <strings.h>

enum {
    MAX_BOUNDARY_BYTES = 200, /* the RFC allows 70 */
    MAX_PREAMBLE_BYTES = 4096,
    MAX_PART_HEADER_BYTES = 4096,
};

typedef struct form {
    char delimiter[MAX_BOUNDARY_BYTES + 4]; /* a line feed, two dashes and the boundary */
    size_t delimiter_size;
    const char *next; /* just after the last delimiter that was found */
    const char *end;
    bool uses_crlf;
} form;

typedef struct part {
    char headers[MAX_PART_HEADER_BYTES];
    sv_span content;
} part;

static bool starts_with(const char *at, const char *end, const char *prefix) {
    size_t size = strlen(prefix);
    return (size_t)(end - at) >= size && strncasecmp(at, prefix, size) == 0;
}

static sv_span declared_boundary(const char *content_type) {
    bool is_form = content_type != NULL && strncasecmp(content_type, "multipart/", 10) == 0;
    const char *found = is_form ? strcasestr(content_type, "boundary=") : NULL;
    if (found == NULL) {
        return (sv_span){"", 0};
    }
    found += strlen("boundary=");
    return *found == '"' ? (sv_span){found + 1, strcspn(found + 1, "\"")}
                         : (sv_span){found, strcspn(found, "; \t")};
}

/* A page that sets Content-Type by hand on a FormData loses the boundary, but the body shows it. */
static sv_span evident_boundary(sv_span body) {
    const char *end = body.start + body.size;
    const char *line_end = memchr(body.start, '\r', body.size < 128 ? body.size : 128);
    if (line_end == NULL || !starts_with(body.start, end, "--") ||
        !starts_with(line_end, end, "\r\nContent-")) {
        return (sv_span){"", 0};
    }
    return (sv_span){body.start + 2, (size_t)(line_end - body.start) - 2};
}

static bool open_form(sv_span body, sv_span boundary, form *form) {
    if (boundary.size == 0 || boundary.size > MAX_BOUNDARY_BYTES) {
        return false;
    }
    memcpy(form->delimiter, "\n--", 4);
    memcpy(form->delimiter + 3, boundary.start, boundary.size);
    form->delimiter_size = boundary.size + 3;
    size_t searched = body.size < MAX_PREAMBLE_BYTES ? body.size : MAX_PREAMBLE_BYTES;
    const char *first = memmem(body.start, searched, form->delimiter + 1, form->delimiter_size - 1);
    if (first == NULL || (first > body.start && first[-1] != '\n')) {
        return false;
    }
    form->next = first + form->delimiter_size - 1;
    form->end = body.start + body.size;
    form->uses_crlf = starts_with(form->next, form->end, "\r");
    return true;
}

/* A line that merely starts like the delimiter belongs to the content. */
static const char *find_delimiter(const form *form, const char *from) {
    for (;;) {
        const char *found =
            memmem(from, (size_t)(form->end - from), form->delimiter, form->delimiter_size);
        if (found == NULL) {
            return NULL;
        }
        from = found + form->delimiter_size;
        if (starts_with(from, form->end, "--") || starts_with(from, form->end, "\r\n") ||
            starts_with(from, form->end, "\n")) {
            return found;
        }
    }
}

static bool read_part(form *form, part *part) {
    const char *blank_line = form->uses_crlf ? "\r\n\r\n" : "\n\n";
    size_t left = (size_t)(form->end - form->next);
    size_t searched = left < MAX_PART_HEADER_BYTES ? left : MAX_PART_HEADER_BYTES;
    const char *headers_end = memmem(form->next, searched, blank_line, strlen(blank_line));
    const char *start = headers_end != NULL ? headers_end + strlen(blank_line) : NULL;
    const char *delimiter = start != NULL ? find_delimiter(form, start - 1) : NULL;
    if (delimiter == NULL) {
        return false;
    }
    snprintf(part->headers, sizeof part->headers, "%.*s", (int)(headers_end - form->next),
             form->next);
    const char *end = form->uses_crlf && delimiter[-1] == '\r' ? delimiter - 1 : delimiter;
    part->content = (sv_span){start, end > start ? (size_t)(end - start) : 0};
    form->next = delimiter + form->delimiter_size;
    return true;
}

static bool is_word(sv_span text, const char *word) {
    return text.size == strlen(word) && strncasecmp(text.start, word, text.size) == 0;
}

/* Reads the next `; name=value` of a header, and moves `*at` past it. The value may be quoted, as
 * browsers send it, or not, as .NET does. */
static bool next_parameter(const char **at, sv_span *name, sv_span *value) {
    const char *next = strchr(*at, ';');
    if (next == NULL) {
        return false;
    }
    next += 1 + strspn(next + 1, " \t\r\n");
    *name = (sv_span){next, strcspn(next, "=; \t\r\n")};
    next += name->size + strspn(next + name->size, "= \t");
    bool is_quoted = *next == '"';
    next += is_quoted;
    *value = (sv_span){next, strcspn(next, is_quoted ? "\"\r\n" : "; \t\r\n")};
    *at = next + value->size;
    return true;
}

/* Whether the part's headers have this parameter with this value, or with any value for NULL. */
static bool has_parameter(const part *part, const char *wanted_name, const char *wanted_value) {
    sv_span name;
    sv_span value;
    for (const char *at = part->headers; next_parameter(&at, &name, &value);) {
        if (is_word(name, wanted_name) && (wanted_value == NULL || is_word(value, wanted_value))) {
            return true;
        }
    }
    return false;
}

static bool is_upload_option(const part *part) {
    return has_parameter(part, "name", "weld") || has_parameter(part, "name", "format");
}

static bool choose_file(form *form, sv_span *file, fault *fault) {
    size_t parts = 0;
    size_t files = 0;
    part part;
    for (; !starts_with(form->next, form->end, "--"); parts++) {
        if (!read_part(form, &part)) {
            return FAIL(fault, FAULT_MALFORMED_REQUEST,
                        "the multipart form ends before its closing boundary; send it whole");
        }
        bool is_file =
            has_parameter(&part, "filename", NULL) || has_parameter(&part, "filename*", NULL);
        if (!is_file && is_upload_option(&part)) {
            return FAIL(fault, FAULT_INVALID_FIELD,
                        "weld and format go in the query, as in ?weld=0.001, not in the form");
        }
        files += is_file;
        if (is_file || parts == 0) {
            *file = part.content;
        }
    }
    /* A lone field may also hold the file, as curl's -F 'mesh=<panel.obj' sends it. */
    if (files == 1 || parts == 1) {
        return true;
    }
    return FAIL(fault, FAULT_MALFORMED_REQUEST,
                "the multipart form has %zu files; send exactly one, the mesh", files);
}

bool multipart_find_file(const request *request, sv_span *file, fault *fault) {
    sv_span body = request->body;
    *file = body;
    form form;
    bool is_form =
        body.size > 0 &&
        (open_form(body, declared_boundary(request->headers[HEADER_CONTENT_TYPE]), &form) ||
         open_form(body, evident_boundary(body), &form));
    return !is_form || choose_file(&form, file, fault);
}
