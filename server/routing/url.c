#include "routing/url.h"

#include <strings.h>

bool url_accept_absolute_form(request *request, char *target) {
    if (strncasecmp(target, "http://", 7) != 0 && strncasecmp(target, "https://", 8) != 0) {
        return true;
    }
    char *authority = strchr(target, '/') + 2;
    size_t length = strcspn(authority, "/?");
    char *path = authority + length;
    /* Moving the authority over the scheme makes room for its terminator and a missing slash. */
    memmove(target, authority, length);
    target[length] = '\0';
    if (*path != '/') {
        *--path = '/';
    }
    request->target = path;
    request->headers[HEADER_HOST] = target;
    return length > 0 && *target != ':' && strchr(target, '@') == NULL;
}

sv_span url_path(const char *target) {
    return (sv_span){target, strcspn(target, "?")};
}

bool url_match(const char *pattern, sv_span path, sv_span parameters[MAX_PATH_PARAMETERS]) {
    const char *at = path.start;
    const char *end = path.start + path.size;
    size_t count = 0;
    while (*pattern != '\0') {
        if (at == end) {
            return false;
        }
        if (*pattern != '{') {
            if (*pattern++ != *at++) {
                return false;
            }
            continue;
        }
        const char *slash = memchr(at, '/', (size_t)(end - at));
        const char *segment_end = slash != NULL ? slash : end;
        if (segment_end == at) {
            return false;
        }
        parameters[count++] = (sv_span){at, (size_t)(segment_end - at)};
        at = segment_end;
        pattern += strcspn(pattern, "}") + 1;
    }
    return at == end;
}

size_t url_find_query(const char *target, const char *name, sv_span *value) {
    size_t name_length = strlen(name);
    size_t count = 0;
    const char *separator = strchr(target, '?');
    while (separator != NULL) {
        const char *pair = separator + 1;
        if (strcspn(pair, "=&") == name_length && memcmp(pair, name, name_length) == 0) {
            const char *start = pair + name_length + (pair[name_length] == '=' ? 1 : 0);
            *value = (sv_span){start, strcspn(start, "&")};
            count++;
        }
        separator = strchr(pair, '&');
    }
    return count;
}

static bool are_alike(sv_span a, size_t a_start, sv_span b, size_t b_start) {
    return a_start <= a.size && b_start <= b.size && a.size - a_start == b.size - b_start &&
           strncasecmp(a.start + a_start, b.start + b_start, a.size - a_start) == 0;
}

static bool is_within_one_slip(sv_span a, sv_span b) {
    size_t i = 0;
    while (i < a.size && i < b.size && strncasecmp(a.start + i, b.start + i, 1) == 0) {
        i++;
    }
    bool is_swap = are_alike(a, i + 2, b, i + 2) && a.start[i] == b.start[i + 1] &&
                   a.start[i + 1] == b.start[i];
    return is_swap || are_alike(a, i, b, i) || are_alike(a, i + 1, b, i + 1) ||
           are_alike(a, i + 1, b, i) || are_alike(a, i, b, i + 1);
}

const char *url_find_misspelt_query(const char *target, const char *const *names, sv_span *found) {
    for (const char *at = strchr(target, '?'); at != NULL; at = strchr(at + 1, '&')) {
        *found = (sv_span){at + 1, strcspn(at + 1, "=&")};
        for (const char *const *name = names; *name != NULL; name++) {
            sv_span known = {*name, strlen(*name)};
            if (is_within_one_slip(*found, known) &&
                (found->size != known.size || memcmp(found->start, *name, known.size) != 0)) {
                return *name;
            }
        }
    }
    return NULL;
}

static int hex_digit_value(char digit) {
    if (digit >= '0' && digit <= '9') {
        return digit - '0';
    }
    int lower = digit | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

bool url_decode(sv_span encoded, char *decoded, size_t size) {
    size_t length = 0;
    for (size_t i = 0; i < encoded.size; i++) {
        char byte = encoded.start[i];
        if (byte == '%') {
            if (encoded.size - i < 3) {
                return false;
            }
            int high = hex_digit_value(encoded.start[++i]);
            int low = hex_digit_value(encoded.start[++i]);
            if (high < 0 || low < 0) {
                return false;
            }
            byte = (char)(high * 16 + low);
        }
        if (byte == '\0' || length + 1 >= size) {
            return false;
        }
        decoded[length++] = byte;
    }
    decoded[length] = '\0';
    return true;
}
