#include "store/tables/stored_sessions.h"

#include "base/clock.h"
#include "store/encoding/session_encoding.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* Reading */

bool fail_no_such_session(fault *fault) {
    return FAIL(fault, FAULT_NOT_FOUND,
                "no session has this id, or it has expired; make one with POST /v1/sessions");
}

/* From the columns id, revision, expires_at and stamp. */
static session_summary summary_of(const sql_value *columns) {
    session_summary summary = {
        .revision = (uint64_t)columns[1].integer,
        .expires_at_ms = columns[2].integer,
        .stamp = columns[3].integer,
    };
    snprintf(summary.id, sizeof summary.id, "%.*s", (int)columns[0].size, columns[0].bytes);
    return summary;
}

typedef struct loading {
    session_content *content;
    uint32_t items_promised;
} loading;

static bool decode_head(void *context, const sql_value *columns, fault *fault) {
    loading *loading = context;
    session_head *head = &loading->content->head;
    head->summary = summary_of(columns);
    row_reader reader = row_open(columns[4]);
    session_head_decode(&reader, head);
    loading->items_promised = row_get_u32(&reader);
    bool revision_differs = row_get_u32(&reader) != (uint32_t)columns[1].integer;
    reader.damaged |= revision_differs || columns[1].integer < 1;
    for (uint32_t slot = 0; slot < HISTORY_SLOTS; slot++) {
        /* Until its row is read. */
        loading->content->step_is_lost[slot] = history_uses_slot(&head->history, slot);
    }
    return row_finish(&reader, "session", fault);
}

/* Whether the row is the next part of a step that the history uses. */
static bool continues_step(const session_content *content, uint32_t slot, sql_value name) {
    char expected[STEP_NAME_SIZE];
    if (content->step_is_extended[slot]) {
        snprintf(expected, sizeof expected, STEP_EXTENSION_NAME, (unsigned)slot,
                 (unsigned)content->steps[slot].count);
    } else {
        snprintf(expected, sizeof expected, STEP_ROW_NAME, (unsigned)slot);
    }
    bool has_first_row = !content->step_is_lost[slot];
    return has_first_row == content->step_is_extended[slot] && column_is_text(name, expected);
}

/* Skips a step that is damaged, or that can no longer be redone and waits to be overwritten. A
 * newer step fails the whole session, because a change would overwrite it and release its meshes.
 */
static bool decode_step(session_content *content, sql_value name, row_reader *reader,
                        fault *fault) {
    char text[STEP_NAME_SIZE];
    snprintf(text, sizeof text, "%.*s", (int)name.size, name.size > 0 ? name.bytes : "");
    char *after_slot = NULL;
    unsigned long slot = strtoul(text, &after_slot, 10);
    if (after_slot == text || slot >= HISTORY_SLOTS ||
        !history_uses_slot(&content->head.history, slot)) {
        return !reader->newer || fail_newer("session", fault);
    }
    content->step_is_extended[slot] |= *after_slot == '+';
    bool fits = row_get_u32(reader) == slot && continues_step(content, slot, name);
    reader->damaged |= !fits;
    while (reader->left > 0 && !reader->damaged && !reader->out_of_memory) {
        item_entry_decode(reader, &content->steps[slot]);
    }
    content->step_is_lost[slot] = reader->damaged;
    if (reader->damaged) {
        item_table_free(&content->steps[slot]);
    }
    if (reader->out_of_memory) {
        return fail_out_of_memory(fault);
    }
    return !reader->newer || fail_newer("session", fault);
}

/* Whether the item is the one that its row's kind and name promise. */
static bool is_in_place(row_reader reader, const sql_value *columns) {
    int64_t kind = row_get_u32(&reader);
    char name[NAME_SIZE];
    row_get_text(&reader, name, sizeof name);
    return kind == columns[0].integer && column_is_text(columns[2], name);
}

static bool decode_row(void *context, const sql_value *columns, fault *fault) {
    loading *loading = context;
    row_reader reader = row_open(columns[1]);
    if (columns[0].integer == STEP_ROW_KIND) {
        return decode_step(loading->content, columns[2], &reader, fault);
    }
    reader.damaged |= !is_in_place(reader, columns);
    item_entry_decode(&reader, &loading->content->items);
    return row_finish(&reader, "session", fault);
}

/* A gesture cannot go on in a step that is lost. */
static void end_lost_gesture(session_content *content) {
    history *history = &content->head.history;
    if (history->count > 0 && content->step_is_lost[history_slot(history, history->count - 1)]) {
        history->gesture[0] = '\0';
    }
}

static bool read_content(transaction *transaction, task *task, const char *id,
                         session_content *content) {
    loading loading = {.content = content};
    statement head = {
        .sql = "SELECT id, revision, expires_at, stamp, head FROM sessions"
               " WHERE id = $1 AND tenant = $2 AND expires_at > $3",
        .values = {sql_text(id), sql_text(task->tenant), sql_integer(clock_wall_ms())},
        .visit = decode_head,
        .context = &loading,
    };
    statement rows = {
        .sql = "SELECT kind, body, name FROM session_rows WHERE session = $1 ORDER BY kind, name",
        .values = {sql_text(id)},
        .visit = decode_row,
        .context = &loading,
    };
    bool was_read = transaction_run(transaction, &head) &&
                    (head.rows == 1 || fail_no_such_session(&task->fault)) &&
                    transaction_run(transaction, &rows);
    bool is_whole = content->items.count == loading.items_promised;
    end_lost_gesture(content);
    return was_read && (is_whole || fail_damaged("session", &task->fault));
}

bool stored_session_load(store *store, task *task, const char *id, session_content *content) {
    transaction *transaction = transaction_begin(store, TRANSACTION_READ, &task->fault);
    if (transaction == NULL) {
        return false;
    }
    if (!transaction_end(transaction, read_content(transaction, task, id, content))) {
        session_content_free(content);
        return false;
    }
    return true;
}

static bool note_summary(void *context, const sql_value *columns, fault *fault) {
    (void)fault;
    *(session_summary *)context = summary_of(columns);
    return true;
}

bool stored_session_describe(store *store, task *task, const char *id, session_summary *summary) {
    statement select = {
        .sql = "SELECT id, revision, expires_at, stamp FROM sessions"
               " WHERE id = $1 AND tenant = $2 AND expires_at > $3",
        .values = {sql_text(id), sql_text(task->tenant), sql_integer(clock_wall_ms())},
        .visit = note_summary,
        .context = summary,
    };
    return store_run(store, TRANSACTION_READ, &select, &task->fault) &&
           (select.rows == 1 || fail_no_such_session(&task->fault));
}

bool stored_session_is_at(store *store, task *task, const session_summary *summary, bool *is_at) {
    statement select = {
        .sql = "SELECT 1 FROM sessions WHERE id = $1 AND stamp = $2 AND expires_at > $3",
        .values = {sql_text(summary->id), sql_integer(summary->stamp),
                   sql_integer(clock_wall_ms())},
    };
    bool asked = store_run(store, TRANSACTION_READ, &select, &task->fault);
    *is_at = select.rows == 1;
    return asked;
}

typedef struct listing {
    stored_summary_visitor *visit;
    void *context;
} listing;

static bool show_summary(void *context, const sql_value *columns, fault *fault) {
    (void)fault;
    const listing *listing = context;
    session_summary summary = summary_of(columns);
    listing->visit(listing->context, &summary);
    return true;
}

bool stored_sessions_list(store *store, task *task, const char *mesh, const char *after,
                          uint32_t limit, stored_summary_visitor *visit, void *context) {
    static const char ALL[] = "SELECT id, revision, expires_at, stamp FROM sessions"
                              " WHERE tenant = $1 AND id > $2 AND expires_at > $3"
                              " ORDER BY id LIMIT $4";
    static const char HOLDERS[] =
        "SELECT id, revision, expires_at, stamp FROM holds JOIN sessions ON id = session"
        " WHERE holds.tenant = $1 AND mesh = $5 AND session > $2 AND expires_at > $3"
        " ORDER BY session LIMIT $4";
    statement select = {
        .sql = mesh != NULL ? HOLDERS : ALL,
        .values = {sql_text(task->tenant), sql_text(after), sql_integer(clock_wall_ms()),
                   sql_integer(limit), sql_text(mesh != NULL ? mesh : "")},
        .visit = show_summary,
        .context = &(listing){visit, context},
    };
    return store_run(store, TRANSACTION_READ, &select, &task->fault);
}

/* Writing */

enum {
    SWEEP_BATCH = 256
};

typedef struct saving {
    transaction *transaction;
    task *task;
    const session_change *change;
    sql_value id;
    buffer row;
} saving;

bool fail_stale(fault *fault) {
    return FAIL(fault, FAULT_STALE, "the session was changed elsewhere");
}

static bool save_head(saving *saving, int64_t previous_stamp) {
    static const char CREATE[] =
        "INSERT INTO sessions (id, revision, expires_at, head, tenant, stamp)"
        " VALUES ($1, $2, $3, $4, $5, $6)";
    static const char SWAP[] =
        "UPDATE sessions SET revision = $2, expires_at = $3, head = $4, stamp = $6"
        " WHERE id = $1 AND tenant = $5 AND stamp = $7 AND expires_at > $8";
    const session_head *head = &saving->change->head;
    fault *fault = &saving->task->fault;
    sql_value body;
    row_begin(&saving->row);
    session_head_encode(head, &saving->row);
    row_put_u32(&saving->row, saving->change->items->count);
    row_put_u32(&saving->row, (uint32_t)head->summary.revision);
    if (!row_seal(&saving->row, &body, fault)) {
        return false;
    }
    statement save = {
        .sql = head->summary.revision == 1 ? CREATE : SWAP,
        .values = {saving->id, sql_integer((int64_t)head->summary.revision),
                   sql_integer(head->summary.expires_at_ms), body, sql_text(saving->task->tenant),
                   sql_integer(head->summary.stamp), sql_integer(previous_stamp),
                   sql_integer(clock_wall_ms())},
    };
    return transaction_run(saving->transaction, &save) && (save.rows == 1 || fail_stale(fault));
}

static bool put_row(saving *saving, int kind, const char *name) {
    sql_value body;
    if (!row_seal(&saving->row, &body, &saving->task->fault)) {
        return false;
    }
    statement put = {
        .sql = "INSERT INTO session_rows (session, kind, name, body) VALUES ($1, $2, $3, $4)"
               " ON CONFLICT (session, kind, name) DO UPDATE SET body = $4",
        .values = {saving->id, sql_integer(kind), sql_text(name), body},
    };
    return transaction_run(saving->transaction, &put);
}

static bool delete_row(saving *saving, int kind, const char *name) {
    statement remove = {
        .sql = "DELETE FROM session_rows WHERE session = $1 AND kind = $2 AND name = $3",
        .values = {saving->id, sql_integer(kind), sql_text(name)},
    };
    return transaction_run(saving->transaction, &remove);
}

static bool save_item(saving *saving, item_kind kind, const char *name) {
    const item_entry *entry = item_table_find(saving->change->items, kind, name);
    if (entry == NULL) {
        return delete_row(saving, (int)kind, name);
    }
    row_begin(&saving->row);
    item_entry_encode(entry, &saving->row);
    return put_row(saving, (int)kind, name);
}

static bool save_items(saving *saving) {
    const item_table *replaced = saving->change->replaced;
    for (uint32_t i = 0; i < replaced->count; i++) {
        const item *item = &replaced->entries[i]->item;
        if (!save_item(saving, item->kind, item->name)) {
            return false;
        }
    }
    return true;
}

static bool delete_step_extensions(saving *saving, uint32_t slot) {
    if (!saving->change->content->step_is_extended[slot]) {
        return true;
    }
    char first[STEP_NAME_SIZE];
    char last[STEP_NAME_SIZE];
    snprintf(first, sizeof first, STEP_EXTENSION_NAME, (unsigned)slot, 0U);
    snprintf(last, sizeof last, STEP_EXTENSION_NAME, (unsigned)slot, UINT_MAX);
    statement remove = {
        .sql = "DELETE FROM session_rows"
               " WHERE session = $1 AND kind = $2 AND name BETWEEN $3 AND $4",
        .values = {saving->id, sql_integer(STEP_ROW_KIND), sql_text(first), sql_text(last)},
    };
    return transaction_run(saving->transaction, &remove);
}

static bool save_step(saving *saving) {
    const session_change *change = saving->change;
    if (change->slot == NO_SLOT) {
        return true;
    }
    row_begin(&saving->row);
    row_put_u32(&saving->row, change->slot);
    for (uint32_t i = 0; i < change->step.count; i++) {
        item_entry_encode(change->step.entries[i], &saving->row);
    }
    char name[STEP_NAME_SIZE];
    if (change->extends_step) {
        snprintf(name, sizeof name, STEP_EXTENSION_NAME, (unsigned)change->slot,
                 (unsigned)change->content->steps[change->slot].count);
        return put_row(saving, STEP_ROW_KIND, name);
    }
    snprintf(name, sizeof name, STEP_ROW_NAME, (unsigned)change->slot);
    return delete_step_extensions(saving, change->slot) && put_row(saving, STEP_ROW_KIND, name);
}

static bool delete_dropped_steps(saving *saving) {
    for (uint32_t slot = 0; slot < HISTORY_SLOTS; slot++) {
        if (!change_drops_step(saving->change, slot)) {
            continue;
        }
        char name[STEP_NAME_SIZE];
        snprintf(name, sizeof name, STEP_ROW_NAME, (unsigned)slot);
        if (!delete_row(saving, STEP_ROW_KIND, name) || !delete_step_extensions(saving, slot)) {
            return false;
        }
    }
    return true;
}

/* The hold may be there already, for an undo step that was lost. */
static bool take_hold(saving *saving, const char *mesh) {
    statement take = {
        .sql = "INSERT INTO holds (tenant, mesh, session)"
               " SELECT tenant, id, $3 FROM meshes WHERE tenant = $1 AND id = $2"
               " ON CONFLICT (tenant, mesh, session) DO UPDATE SET session = $3",
        .values = {sql_text(saving->task->tenant), sql_text(mesh), saving->id},
    };
    return transaction_run(saving->transaction, &take) &&
           (take.rows == 1 || FAIL(&saving->task->fault, FAULT_INVALID_FIELD,
                                   "the mesh %s has been deleted; upload it again", mesh));
}

static bool drop_hold(saving *saving, const char *mesh) {
    statement drop = {
        .sql = "DELETE FROM holds WHERE tenant = $1 AND mesh = $2 AND session = $3",
        .values = {sql_text(saving->task->tenant), sql_text(mesh), saving->id},
    };
    return transaction_run(saving->transaction, &drop);
}

/* Acts on each id of `these` that `those` lacks. */
static bool for_difference(saving *saving, const mesh_ids *these, const mesh_ids *those,
                           bool (*act)(struct saving *, const char *)) {
    size_t other = 0;
    for (size_t i = 0; i < these->count; i++) {
        const char *id = these->ids[i];
        while (other < those->count && strcmp(those->ids[other], id) < 0) {
            other++;
        }
        bool is_shared = other < those->count && strcmp(those->ids[other], id) == 0;
        if (!is_shared && !act(saving, id)) {
            return false;
        }
    }
    return true;
}

bool stored_session_save(store *store, task *task, const session_change *change,
                         int64_t previous_stamp) {
    saving saving = {
        .transaction = transaction_begin(store, TRANSACTION_WRITE, &task->fault),
        .task = task,
        .change = change,
        .id = sql_text(change->head.summary.id),
    };
    if (saving.transaction == NULL) {
        return false;
    }
    bool saved = save_head(&saving, previous_stamp) && save_items(&saving) && save_step(&saving) &&
                 delete_dropped_steps(&saving) &&
                 for_difference(&saving, &change->held_after, &change->held_before, take_hold) &&
                 for_difference(&saving, &change->held_before, &change->held_after, drop_hold);
    buffer_free(&saving.row);
    return transaction_end(saving.transaction, saved);
}

bool stored_session_delete(store *store, task *task, const char *id, const int64_t *stamp) {
    static const char ANY[] =
        "DELETE FROM sessions WHERE id = $1 AND tenant = $2 AND expires_at > $3";
    static const char STAMPED[] =
        "DELETE FROM sessions WHERE id = $1 AND tenant = $2 AND expires_at > $3 AND stamp = $4";
    statement remove = {
        .sql = stamp != NULL ? STAMPED : ANY,
        .values = {sql_text(id), sql_text(task->tenant), sql_integer(clock_wall_ms()),
                   sql_integer(stamp != NULL ? *stamp : 0)},
    };
    if (!store_run(store, TRANSACTION_WRITE, &remove, &task->fault)) {
        return false;
    }
    if (remove.rows == 0) {
        return stamp != NULL ? fail_stale(&task->fault) : fail_no_such_session(&task->fault);
    }
    return true;
}

typedef struct expired_ids {
    char ids[SWEEP_BATCH][SESSION_ID_SIZE];
    size_t count;
} expired_ids;

static bool note_expired(void *context, const sql_value *columns, fault *fault) {
    (void)fault;
    expired_ids *expired = context;
    snprintf(expired->ids[expired->count++], SESSION_ID_SIZE, "%.*s", (int)columns[0].size,
             columns[0].bytes);
    return true;
}

/* The search is a read, and each removal a write of its own, so that no change waits long. */
bool stored_sessions_sweep(store *store, int64_t now_ms, bool *has_more, fault *fault) {
    expired_ids expired = {.count = 0};
    statement search = {
        .sql = "SELECT id FROM sessions WHERE expires_at <= $1 LIMIT $2",
        .values = {sql_integer(now_ms), sql_integer(SWEEP_BATCH)},
        .visit = note_expired,
        .context = &expired,
    };
    bool swept = store_run(store, TRANSACTION_READ, &search, fault);
    *has_more = false;
    for (size_t i = 0; swept && i < expired.count; i++) {
        statement remove = {
            .sql = "DELETE FROM sessions WHERE id = $1 AND expires_at <= $2",
            .values = {sql_text(expired.ids[i]), sql_integer(now_ms)},
        };
        swept = store_run(store, TRANSACTION_WRITE, &remove, fault);
        *has_more |= remove.rows == 1 && expired.count == SWEEP_BATCH;
    }
    return swept;
}
