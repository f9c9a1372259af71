/* Finding and putting the items of an open session, which takes no store or lock. */
#include "state/session_items.h"

#include "model/session_rules.h"

static const item_table *items_of(const session *session) {
    return &draft_of_session(session)->content.items;
}

uint32_t session_count(const session *session, item_kind kind) {
    return items_of(session)->kind_counts[kind];
}

const item *session_item_at(const session *session, item_kind kind, uint32_t index) {
    return &item_table_at(items_of(session), kind, index)->item;
}

uint32_t session_index_of(const session *session, const item *item) {
    return item_table_index_of(items_of(session), item);
}

const item *session_find(const session *session, item_kind kind, const char *name) {
    const item_entry *entry = item_table_find(items_of(session), kind, name);
    return entry != NULL ? &entry->item : NULL;
}

bool session_put(session *session, task *task, const item *item) {
    return rules_allow_put(items_of(session), item, &task->fault) &&
           draft_set(draft_of_session(session), item_entry_copy(item, false), &task->fault);
}

sv_unit session_unit(const session *session) {
    bool has_unit = session_count(session, ITEM_UNIT) > 0;
    return has_unit ? session_item_at(session, ITEM_UNIT, 0)->unit : SV_UNIT_NONE;
}

bool session_set_unit(session *session, task *task, sv_unit unit) {
    item setting = item_named(ITEM_UNIT, "unit");
    setting.unit = unit;
    return session_put(session, task, &setting);
}
