/* Random edits, gestures, undos, redos and restarts, against a model that keeps whole copies. */
#include "support/random.h"
#include "support/state_fixture.h"

#include <stdio.h>
#include <string.h>

enum {
    NAMES = 3,
    MESHES = 40,
    ROUNDS = 1200,
};

/* An item is a number: a panel's mesh, or a list's count. 0 is absent. */
typedef struct snapshot {
    uint32_t values[2][NAMES];
} snapshot;

static const char *const ITEM_NAMES[NAMES] = {"cuff", "hem", "main"};
static const char *const GESTURES[] = {NULL, "drag", "drag", "turn"};

static struct {
    snapshot versions[MAX_UNDO_STEPS + 1];
    size_t current;
    size_t newest;
    const char *gesture;
    session_summary summary;
} model;

static item item_of(item_kind kind, size_t name, uint32_t value) {
    char mesh[16];
    snprintf(mesh, sizeof mesh, "%u", value);
    if (kind == ITEM_PANEL) {
        return panel_named(ITEM_NAMES[name], mesh);
    }
    /* No list lies on a panel of the game, so that every edit is allowed. */
    item list = list_named(ITEM_NAMES[name], value);
    snprintf(list.list.panel, sizeof list.list.panel, "elsewhere");
    return list;
}

static void model_record(snapshot next, const char *gesture) {
    if (memcmp(&next, &model.versions[model.current], sizeof next) == 0) {
        return;
    }
    bool continues =
        gesture != NULL && model.gesture != NULL && strcmp(gesture, model.gesture) == 0;
    if (!continues && model.current == MAX_UNDO_STEPS) {
        memmove(model.versions, model.versions + 1, MAX_UNDO_STEPS * sizeof next);
    } else if (!continues) {
        model.current++;
    }
    model.versions[model.current] = next;
    model.newest = model.current;
    model.gesture = gesture;
    model.summary.revision++;
}

static snapshot edit_at_random(session *session, random_source *random) {
    snapshot next = model.versions[model.current];
    for (uint32_t edits = 1 + random_below(random, 3); edits > 0; edits--) {
        item_kind kind = random_below(random, 6) == 0 ? ITEM_PANEL : ITEM_LIST;
        size_t name = random_below(random, NAMES);
        uint32_t value = random_below(random, kind == ITEM_PANEL ? MESHES + 1 : 3);
        value = random_below(random, 5) == 0 ? 0 : value;
        item item = item_of(kind, name, value);
        MUST(value == 0 ? session_remove(session, &fixture.task, kind, item.name)
                        : session_put(session, &fixture.task, &item));
        next.values[kind][name] = value;
    }
    return next;
}

static void travel(session *session, bool back) {
    bool travelled =
        back ? session_undo(session, &fixture.task) : session_redo(session, &fixture.task);
    if (model.current == (back ? 0 : model.newest)) {
        MUST_FAIL(travelled, back ? FAULT_NOTHING_TO_UNDO : FAULT_NOTHING_TO_REDO);
        return;
    }
    MUST(travelled && session_settle(session, &fixture.task, "drag"));
    model.current = back ? model.current - 1 : model.current + 1;
    model.gesture = NULL;
    model.summary.revision++;
}

static void check_items(const session *session, item_kind kind) {
    uint32_t count = 0;
    for (size_t name = 0; name < NAMES; name++) {
        uint32_t value = model.versions[model.current].values[kind][name];
        const item *found = session_find(session, kind, ITEM_NAMES[name]);
        REQUIRE((found != NULL) == (value != 0), "%s should have %u", ITEM_NAMES[name], value);
        if (found != NULL) {
            item wanted = item_of(kind, name, value);
            MUST(kind == ITEM_PANEL ? strcmp(found->panel.mesh, wanted.panel.mesh) == 0
                                    : found->list.run.count == value);
            MUST(session_item_at(session, kind, count++) == found);
        }
    }
    MUST(session_count(session, kind) == count);
}

static void note_holder(void *context, const session_summary *summary) {
    (void)summary;
    *(bool *)context = true;
}

static void check_holds(void) {
    bool named[MESHES + 1] = {false};
    for (size_t version = 0; version <= model.newest; version++) {
        for (size_t name = 0; name < NAMES; name++) {
            named[model.versions[version].values[ITEM_PANEL][name]] = true;
        }
    }
    for (uint32_t mesh = 1; mesh <= MESHES; mesh++) {
        bool held = false;
        item panel = item_of(ITEM_PANEL, 0, mesh);
        MUST(sessions_list(fixture.state, &fixture.task, panel.panel.mesh, "", 1, note_holder,
                           &held));
        REQUIRE(held == named[mesh], "mesh %u has the wrong hold", mesh);
    }
}

static void play_round(random_source *random, uint32_t move) {
    session *session =
        sessions_open(fixture.state, &fixture.task, model.summary.id, SESSION_CHANGE);
    MUST(session != NULL);
    if (move < 4) {
        travel(session, move < 2);
    } else if (move == 4) {
        edit_at_random(session, random);
        session_discard_edits(session);
    } else {
        const char *gesture = GESTURES[random_below(random, 4)];
        model_record(edit_at_random(session, random), gesture);
        MUST(session_summarize(session).revision == model.summary.revision);
        MUST(session_settle(session, &fixture.task, gesture));
    }
    MUST(session_summarize(session).revision == model.summary.revision);
    check_items(session, ITEM_PANEL);
    check_items(session, ITEM_LIST);
    session_close(session);
}

START_TEST(history_follows_the_model) {
    bool in_memory = _i == 0;
    if (in_memory) {
        fixture.options.store = "memory";
        fixture_reopen();
    }
    for (uint32_t mesh = 1; mesh <= MESHES; mesh++) {
        item panel = item_of(ITEM_PANEL, 0, mesh);
        fixture_add_grid(panel.panel.mesh, 1);
    }
    memset(&model, 0, sizeof model);
    model.summary = fixture_add_session("1");
    model.versions[0].values[ITEM_PANEL][NAMES - 1] = 1;

    random_source random = {(uint64_t)_i};
    for (int round = 0; round < ROUNDS; round++) {
        play_round(&random, random_below(&random, 14));
        if (round % 5 == 0) {
            check_holds();
        }
        if (!in_memory && round % 47 == 0) {
            fixture_reopen();
        }
    }
    ck_assert_uint_gt(model.newest, MAX_UNDO_STEPS * 9 / 10);
    for (int step = 0; step < 2 * (MAX_UNDO_STEPS + 1); step++) {
        play_round(&random, step <= MAX_UNDO_STEPS ? 0 : 2);
    }
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, fixture_set_up, fixture_tear_down);
    tcase_add_loop_test(tests, history_follows_the_model, 0, 3);
}
