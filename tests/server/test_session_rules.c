/* The table of item kinds and the rules between items, on plain values. */
#include "model/session_draft.h"
#include "model/session_rules.h"
#include "support/suite.h"

#include <stdio.h>
#include <string.h>

static item_table items;
static fault refusal;

static void add(item item) {
    ck_assert(item_table_reserve(&items));
    item_table_insert(&items, item_entry_copy(&item, false));
}

static item make_panel(const char *name, const char *mesh) {
    item panel = item_named(ITEM_PANEL, name);
    snprintf(panel.panel.mesh, MESH_ID_SIZE, "%s", mesh);
    return panel;
}

static item make_list(const char *name, const char *panel) {
    item list = item_named(ITEM_LIST, name);
    snprintf(list.list.panel, NAME_SIZE, "%s", panel);
    return list;
}

/* The first of three lists is side a, and the other two are side b. */
static item make_seam(const char *name, char (*lists)[NAME_SIZE]) {
    item seam = item_named(ITEM_SEAM, name);
    seam.seam.sides[0] = (seam_side){lists, 1};
    seam.seam.sides[1] = (seam_side){lists + 1, 2};
    return seam;
}

/* Some names are shared between kinds, which the rules must keep apart. */
static void set_up(void) {
    refusal.code = FAULT_NONE;
    add(make_panel("front", "m1"));
    add(make_panel("hem", "m1"));
    add(make_list("hem", "front"));
    add(make_list("cuff", "front"));
    add(make_list("neck", "front"));
    add(make_list("front", "front"));
    add(make_seam("side", (char[][NAME_SIZE]){"hem", "neck", "cuff"}));
}

static void tear_down(void) {
    item_table_free(&items);
}

static const struct {
    item_kind kind;
    const char *name;
    const char *refusal; /* NULL when the item may be deleted */
} REMOVALS[] = {
    {ITEM_PANEL, "front",
     "the panel \"front\" cannot be deleted while it has lists; delete \"cuff\" first"},
    {ITEM_LIST, "hem", "the seam \"side\" uses the list \"hem\"; delete or change the seam first"},
    {ITEM_LIST, "cuff",
     "the seam \"side\" uses the list \"cuff\"; delete or change the seam first"},
    {ITEM_PANEL, "hem", NULL},
    {ITEM_LIST, "front", NULL},
    {ITEM_SEAM, "side", NULL},
};

START_TEST(only_an_unused_item_may_be_deleted) {
    const item *item = &item_table_find(&items, REMOVALS[_i].kind, REMOVALS[_i].name)->item;
    ck_assert(rules_allow_remove(&items, item, &refusal) == (REMOVALS[_i].refusal == NULL));
    if (REMOVALS[_i].refusal != NULL) {
        ck_assert_int_eq(refusal.code, FAULT_IN_USE);
        ck_assert_str_eq(refusal.detail, REMOVALS[_i].refusal);
    }
}

START_TEST(a_panel_with_lists_may_move_but_keeps_its_mesh) {
    item moved = make_panel("front", "m1");
    moved.panel.transform = sv_transform_identity();
    ck_assert(rules_allow_put(&items, &moved, &refusal));
    item unused = make_panel("hem", "m2");
    ck_assert(rules_allow_put(&items, &unused, &refusal));
    item used = make_panel("front", "m2");
    ck_assert(!rules_allow_put(&items, &used, &refusal));
    ck_assert_int_eq(refusal.code, FAULT_IN_USE);
    ck_assert_ptr_nonnull(strstr(refusal.detail, "cannot take another mesh"));
}

START_TEST(a_full_session_takes_replacements_and_other_kinds) {
    item_kind kind = (item_kind)_i;
    while (items.kind_counts[kind] < item_kind_describe(kind)->limit) {
        char name[16];
        snprintf(name, sizeof name, "z%05u", items.kind_counts[kind]);
        item next = item_named(kind, name);
        REQUIRE(rules_allow_put(&items, &next, &refusal), "%s", refusal.detail);
        add(next);
    }
    ck_assert(rules_allow_put(&items, &item_table_at(&items, kind, 0)->item, &refusal));
    item other = item_named((kind + 1) % ITEM_KIND_COUNT, "new");
    ck_assert(rules_allow_put(&items, &other, &refusal));
    item extra = item_named(kind, "new");
    ck_assert(!rules_allow_put(&items, &extra, &refusal));
    ck_assert_int_eq(refusal.code, FAULT_TOO_LARGE);
    ck_assert_ptr_nonnull(strstr(refusal.detail, item_kind_describe(kind)->plural));
}

START_TEST(an_index_counts_within_a_kind) {
    const item *neck = &item_table_at(&items, ITEM_LIST, 3)->item;
    ck_assert_str_eq(neck->name, "neck");
    ck_assert_uint_eq(item_table_index_of(&items, neck), 3);
}

START_TEST(a_copied_seam_owns_its_list_names) {
    char lists[3][NAME_SIZE] = {"a", "b", "c"};
    item_entry original = {make_seam("side", lists), false};
    item_entry *copy = item_entry_copy(&original.item, false);
    ck_assert(item_entries_match(copy, &original));
    lists[2][0] = 'x';
    ck_assert(!item_entries_match(copy, &original));
    ck_assert_str_eq(copy->item.seam.sides[0].lists[0], "a");
    ck_assert_str_eq(copy->item.seam.sides[1].lists[1], "c");
    item_entry_free(copy);
}

START_TEST(a_replaced_mesh_stays_held_by_the_history) {
    session_draft draft = {.content = {.head.summary.revision = 1, .items = items}};
    items = (item_table){0};
    item panel = make_panel("hem", "m2");
    ck_assert(draft_set(&draft, item_entry_copy(&panel, false), &refusal));
    ck_assert(draft_set(&draft, item_entry_absent(ITEM_PANEL, "front"), &refusal));
    session_change change;
    ck_assert(draft_plan(&draft, NULL, &change, &refusal));
    ck_assert_uint_eq(change.held_before.count, 1);
    ck_assert_uint_eq(change.held_after.count, 2);
    ck_assert_str_eq(change.held_after.ids[0], "m1");
    ck_assert_str_eq(change.held_after.ids[1], "m2");
    session_change_free(&change);
    draft_discard(&draft);
    session_content_free(&draft.content);
}

START_TEST(a_list_gathers_no_edge_of_another_panel) {
    list_item list = {"front", {.count = 1, .end_t = 1}};
    sv_gather_outcome outcome =
        list_gather_edge(&list, "back", &(sv_panel){0}, 1, (sv_gather_options){0});
    ck_assert_int_eq(outcome, SV_GATHER_NOT_ADJACENT);
    ck_assert_str_eq(list.panel, "front");
    ck_assert_uint_eq(list.run.count, 1);
}

static const struct {
    const char *name;
    bool is_valid;
} NAMES[] = {
    {"a/b é", true}, {"...", true},  {"\xC2\xA0", true},  {"", false},     {".", false},
    {"..", false},   {"a\n", false}, {"\xC2\x85", false}, {"\x7F", false}, {"\xC3", false},
};

START_TEST(a_name_is_printable_utf8) {
    ck_assert(name_is_valid(NAMES[_i].name) == NAMES[_i].is_valid);
}

START_TEST(a_name_has_at_most_128_bytes) {
    char name[130] = "";
    memset(name, 'a', 128);
    ck_assert(name_is_valid(name));
    name[128] = 'a';
    ck_assert(!name_is_valid(name));
}

/* Sets or deletes a list within one gesture, and counts the undo entries that are stored. */
static uint32_t edit_in_gesture(session_draft *draft, const char *name, uint32_t count) {
    item list = make_list(name, "front");
    list.list.run.count = count;
    session_change change;
    ck_assert(draft_set(draft, item_entry_copy(&list, count == 0), &refusal));
    ck_assert(draft_plan(draft, "drag", &change, &refusal));
    uint32_t stored = change.slot == NO_SLOT ? 0 : change.step.count;
    draft_accept(draft, &change);
    session_change_free(&change);
    return stored;
}

START_TEST(a_gesture_stores_only_what_its_step_lacks) {
    session_draft draft = {.content.head.summary.revision = 1};
    ck_assert_uint_eq(edit_in_gesture(&draft, "hem", 1), 1);
    ck_assert_uint_eq(edit_in_gesture(&draft, "hem", 2), 0);
    ck_assert_uint_eq(edit_in_gesture(&draft, "cuff", 1), 1);
    ck_assert_uint_eq(edit_in_gesture(&draft, "neck", 1), 1);
    ck_assert_uint_eq(draft.content.steps[0].count, 3);
    ck_assert_uint_eq(edit_in_gesture(&draft, "cuff", 0), 2);
    ck_assert_uint_eq(draft.content.steps[0].count, 2);
    session_content_free(&draft.content);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    ADD_TABLE_TEST(tests, only_an_unused_item_may_be_deleted, REMOVALS);
    tcase_add_test(tests, a_panel_with_lists_may_move_but_keeps_its_mesh);
    tcase_add_loop_test(tests, a_full_session_takes_replacements_and_other_kinds, 0,
                        ITEM_KIND_COUNT);
    tcase_add_test(tests, an_index_counts_within_a_kind);
    tcase_add_test(tests, a_copied_seam_owns_its_list_names);
    tcase_add_test(tests, a_replaced_mesh_stays_held_by_the_history);
    tcase_add_test(tests, a_gesture_stores_only_what_its_step_lacks);
    tcase_add_test(tests, a_list_gathers_no_edge_of_another_panel);
    ADD_TABLE_TEST(tests, a_name_is_printable_utf8, NAMES);
    tcase_add_test(tests, a_name_has_at_most_128_bytes);
}
