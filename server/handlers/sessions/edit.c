/* Several changes to a session, made in order as one. */
#include "handlers/call/call_session.h"
#include "handlers/handlers.h"
#include "handlers/sessions/body.h"
#include "handlers/sessions/lists.h"
#include "handlers/sessions/panels.h"
#include "handlers/sessions/references.h"
#include "handlers/sessions/seams.h"
#include "handlers/sessions/sessions.h"

enum {
    MAX_CHANGES = 1000,
    WORK_PER_CHANGE = 100 /* in edges written */
};

typedef void operation(call *call, const json_value *change, item_kind kind);

static const item_kind KINDS[] = {ITEM_PANEL, ITEM_LIST, ITEM_SEAM, ITEM_BODY};

static void put_item(call *call, const json_value *change, item_kind kind) {
    json_value value = json_member(change, "value");
    if (kind == ITEM_BODY) {
        if (json_expect_object(change, KEYWORDS("op", "kind", "value"))) {
            put_body(call, &value);
        }
        return;
    }
    json_expect_object(change, KEYWORDS("op", "kind", "name", "value"));
    json_value name_value = json_member(change, "name");
    const char *name = read_name(&name_value);
    if (!call_ok(call)) {
        return;
    }
    if (kind == ITEM_PANEL) {
        change_panel(call, name, &value);
    } else if (kind == ITEM_LIST) {
        put_list(call, name, &value);
    } else {
        put_checked_seam(call, name, &value);
    }
}

static void delete_item(call *call, const json_value *change, item_kind kind) {
    if (kind == ITEM_BODY) {
        if (json_expect_object(change, KEYWORDS("op", "kind"))) {
            session_remove(call->session, call->task, ITEM_BODY, BODY_NAME);
        }
        return;
    }
    json_expect_object(change, KEYWORDS("op", "kind", "name", "cascade"));
    bool cascade = json_bool_or(JSON_AT(change, "cascade"), false);
    json_value name = json_member(change, "name");
    if (find_named_item(call, kind, &name) != NULL &&
        (!cascade || release_item(call, kind, json_string(&name)))) {
        remove_item(call, kind, json_string(&name));
    }
}

static void change_name(call *call, const json_value *change, item_kind kind) {
    json_expect_object(change, KEYWORDS("op", "kind", "name", "to"));
    if (kind == ITEM_BODY) {
        json_refuse(JSON_AT(change, "kind"), "is the body, which has no name");
    }
    json_value name = json_member(change, "name");
    json_value to = json_member(change, "to");
    const char *new_name = read_name(&to);
    if (find_named_item(call, kind, &name) == NULL || strcmp(json_string(&name), new_name) == 0) {
        return;
    }
    if (session_find(call->session, kind, new_name) != NULL) {
        json_refuse(&to, "is \"%s\", which is the name of another %s; choose a different one",
                    new_name, item_kind_describe(kind)->noun);
        return;
    }
    rename_item(call, kind, json_string(&name), new_name);
}

static void reverse_item(call *call, const json_value *change, item_kind kind) {
    json_expect_object(change, KEYWORDS("op", "kind", "name"));
    if (kind != ITEM_LIST) {
        json_refuse(JSON_AT(change, "kind"), "must be \"list\"; nothing else can be reversed");
    }
    reverse_list(call, find_named_item(call, kind, JSON_AT(change, "name")));
}

static int read_keyword(const json_value *value, const char *const *names) {
    if (!json_is_present(value)) {
        json_refuse(value, "is missing; give %s", keywords_join(names).text);
    }
    return json_keyword(value, names);
}

static void apply_change(call *call, const json_value *change) {
    static operation *const OPERATIONS[] = {put_item, delete_item, change_name, reverse_item};
    json_expect_object(change, KEYWORDS("op", "kind", "name", "value", "to", "cascade"));
    int op = read_keyword(JSON_AT(change, "op"), KEYWORDS("put", "delete", "rename", "reverse"));
    int kind = read_keyword(JSON_AT(change, "kind"), KEYWORDS("panel", "list", "seam", "body"));
    if (call_ok(call)) {
        OPERATIONS[op](call, change, KINDS[kind]);
    }
    fault_code code = call->fault->code;
    if (code == FAULT_IN_USE || code == FAULT_INVALID_FIELD || code == FAULT_CANNOT_SEW ||
        code == FAULT_TOO_LARGE) {
        json_blame(change);
    }
}

bool handle_edit(call *call) {
    call_open_session(call, SESSION_CHANGE);
    json_expect_object(&call->body, KEYWORDS("changes"));
    json_value changes = json_member(&call->body, "changes");
    size_t count = json_count(&changes, MAX_CHANGES);
    if (!call_ok(call) || !call_expect_work(call, count * WORK_PER_CHANGE)) {
        return false;
    }
    json_iterator elements = json_elements(&changes);
    for (json_value change; json_next(&elements, &change);) {
        apply_change(call, &change);
    }
    return call_ok(call) && write_session(call, NULL, NULL);
}
