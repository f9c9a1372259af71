#include "http/framing.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void add_length(framing *framing, const char *value) {
    uint64_t length = strtoull(value, NULL, 10);
    size_t digits = strspn(value, "0123456789");
    if (digits == 0 || value[digits] != '\0') {
        framing->flaw = "Content-Length is not a number; send the body's size in bytes";
    } else if (framing->has_length && framing->length != length) {
        framing->flaw = "the Content-Length headers disagree; send only one";
    }
    framing->has_length = true;
    framing->length = length;
}

static void add_encoding(framing *framing, const char *value) {
    if (framing->chunked || strcasecmp(value, "chunked") != 0) {
        framing->flaw = "Transfer-Encoding can only be chunked; send that, or a Content-Length";
    }
    framing->chunked = true;
}

void framing_add_header(framing *framing, const char *name, const char *value) {
    if (strcasecmp(name, "Content-Length") == 0) {
        add_length(framing, value);
    } else if (strcasecmp(name, "Transfer-Encoding") == 0) {
        add_encoding(framing, value);
    } else if (strcasecmp(name, "Expect") == 0) {
        framing->expects_continue = strcasecmp(value, "100-continue") == 0;
    }
    if (framing->has_length && framing->chunked) {
        framing->flaw = "the request has both Content-Length and Transfer-Encoding; send only one";
    }
}
