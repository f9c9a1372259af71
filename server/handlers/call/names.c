#include "handlers/call/names.h"

#include <stdio.h>

static const char *const KIND_NOUNS[ITEM_KIND_COUNT] = {"panel", "list", "seam"};

/* C0 and DEL, and C1 as UTF-8 spells it. */
static bool starts_with_control(const unsigned char *text) {
    return text[0] < 0x20 || text[0] == 0x7F || (text[0] == 0xC2 && text[1] < 0xA0);
}

bool name_is_valid(const char *name) {
    size_t length = strlen(name);
    if (length == 0 || length >= NAME_SIZE || strcmp(name, ".") == 0 || strcmp(name, "..") == 0 ||
        sv_utf8_valid_prefix((sv_span){name, length}) != length) {
        return false;
    }
    for (size_t i = 0; i < length; i++) {
        if (starts_with_control((const unsigned char *)name + i)) {
            return false;
        }
    }
    return true;
}

item item_named(item_kind kind, const char *name) {
    item named;
    memset(&named, 0, sizeof named);
    named.kind = kind;
    snprintf(named.name, sizeof named.name, "%s", name);
    return named;
}

const item *find_path_item(call *call, item_kind kind) {
    if (!call_ok(call)) {
        return NULL;
    }
    const item *found = session_find(call->session, kind, call->name);
    if (found == NULL) {
        fault_set(call->fault, FAULT_NOT_FOUND, "the session has no %s named \"%s\"",
                  KIND_NOUNS[kind], call->name);
    }
    return found;
}

const item *find_named_item(call *call, item_kind kind, const json_value *name) {
    const char *text = json_string(name);
    if (!call_ok(call)) {
        return NULL;
    }
    const item *found = session_find(call->session, kind, text);
    if (found == NULL) {
        json_refuse(name, "is \"%.128s\", but the session has no %s of that name", text,
                    KIND_NOUNS[kind]);
    }
    return found;
}
