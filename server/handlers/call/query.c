#include "handlers/call/query.h"

#include "routing/url.h"

#include <math.h>

bool query_text(call *call, const char *name, char *text, size_t size) {
    sv_span encoded;
    size_t count = url_find_query(call->request->target, name, &encoded);
    if (count == 1 && url_decode(encoded, text, size)) {
        return text[0] != '\0';
    }
    text[0] = '\0';
    if (count > 1) {
        fault_set(call->fault, FAULT_INVALID_FIELD, "the query gives %s more than once", name);
    } else if (count == 1) {
        fault_set(call->fault, FAULT_INVALID_FIELD,
                  "the query's %s must be percent-encoded text of at most %zu bytes", name,
                  size - 1);
    }
    return false;
}

bool text_to_number(const char *text, double *number) {
    size_t length = strlen(text);
    return length > 0 && sv_double_from_text((sv_span){text, length}, number) == length &&
           isfinite(*number);
}

double query_number_or(call *call, const char *name, double low, double high, double fallback) {
    char text[NAME_SIZE];
    if (!query_text(call, name, text, sizeof text)) {
        return fallback;
    }
    double number = 0;
    if (text_to_number(text, &number) && number >= low && number <= high) {
        return number;
    }
    if (isinf(high)) {
        fault_set(call->fault, FAULT_INVALID_FIELD,
                  "the query's %s must be a number of at least %g, not \"%s\"", name, low, text);
    } else {
        fault_set(call->fault, FAULT_INVALID_FIELD,
                  "the query's %s must be a number from %g to %g, not \"%s\"", name, low, high,
                  text);
    }
    return fallback;
}

int query_keyword(call *call, const char *name, const char *const *keywords) {
    char text[NAME_SIZE];
    if (!query_text(call, name, text, sizeof text)) {
        return 0;
    }
    int index = keywords_find(keywords, text);
    if (index < 0) {
        fault_set(call->fault, FAULT_INVALID_FIELD, "the query's %s must be %s, not \"%s\"", name,
                  keywords_join(keywords).text, text);
        return 0;
    }
    return index;
}
