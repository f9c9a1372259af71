#include "routing/etag.h"

#include <string.h>

bool etag_is_listed(const char *list, const char *etag) {
    const char *opaque = etag + 1;
    size_t opaque_length = strlen(opaque) - 1;
    for (const char *at = list + strspn(list, ", \t"); *at != '\0'; at += strspn(at, ", \t")) {
        const char *tag = strncmp(at, "W/", 2) == 0 ? at + 2 : at;
        size_t length = strcspn(tag, ", \t");
        at = tag + length;
        if (length == 1 && *tag == '*') {
            return true;
        }
        if (length >= 2 && tag[0] == '"' && tag[length - 1] == '"') {
            tag++;
            length -= 2;
        }
        if (length == opaque_length && memcmp(tag, opaque, length) == 0) {
            return true;
        }
    }
    return false;
}

bool etag_is_wildcard(const char *list) {
    return list != NULL && list[strspn(list, " \t")] == '*';
}

bool etag_check_none_match(const request *request, const char *etag, fault *fault) {
    const char *unwanted = request->headers[HEADER_IF_NONE_MATCH];
    if (unwanted != NULL && etag_is_listed(unwanted, etag)) {
        return FAIL(fault, FAULT_REVISION_MISMATCH,
                    "this already exists with the ETag %s, but If-None-Match is %.70s", etag,
                    unwanted);
    }
    return true;
}
