#include "routing/accept.h"

#include <selvage/text.h>

#include <string.h>
#include <strings.h>

/* Whether an entry's parameters reject it, as ";q=0.0" does. */
static bool is_declined(sv_span entry) {
    const char *equals = memchr(entry.start, '=', entry.size);
    if (equals == NULL) {
        return false;
    }
    double quality = 1;
    sv_span value = {equals + 1, (size_t)(entry.start + entry.size - equals - 1)};
    return sv_double_from_text(value, &quality) > 0 && quality == 0;
}

/* The entry with its parameters; empty if there is none. */
static sv_span find_entry(const char *header, const char *name) {
    for (const char *at = header; at != NULL && *at != '\0';) {
        at += strspn(at, ", \t");
        size_t length = strcspn(at, ",");
        size_t name_length = strcspn(at, ",; \t");
        if (name_length == strlen(name) && strncasecmp(at, name, name_length) == 0) {
            return (sv_span){at, length};
        }
        at += length;
    }
    return (sv_span){0};
}

bool accept_header_names(const char *header, const char *name) {
    sv_span entry = find_entry(header, name);
    return entry.size > 0 && !is_declined(entry);
}

bool accept_header_allows(const char *header, const char *name) {
    return accept_header_names(header, find_entry(header, name).size > 0 ? name : "*");
}
