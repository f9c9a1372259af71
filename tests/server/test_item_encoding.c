/* The stored form of a session's items. */
#include "store/encoding/session_encoding.h"
#include "support/suite.h"

/* Reads a row that holds one entry, and frees the row. */
static fault_code decode(buffer *row, item_table *table) {
    fault fault = {.code = FAULT_NONE};
    sql_value value;
    ck_assert(row_seal(row, &value, &fault));
    row_reader reader = row_open(value);
    item_entry_decode(&reader, table);
    row_finish(&reader, "session", &fault);
    buffer_free(row);
    return fault.code;
}

START_TEST(every_kind_is_read_back_as_itself) {
    item_entry entry = {item_named((item_kind)_i, "name"), false};
    if (_i == ITEM_PANEL || _i == ITEM_BODY) {
        entry.item.panel.transform = sv_transform_identity();
    } else if (_i == ITEM_TABLE_PLACE) {
        entry.item.table = (table_item){{[0] = -1, [5] = 1, [10] = 1, [15] = 1}, true, "sleeve"};
    }
    buffer row = {0};
    row_begin(&row);
    item_entry_encode(&entry, &row);
    item_table table = {0};
    ck_assert_int_eq(decode(&row, &table), FAULT_NONE);
    ck_assert(item_entries_match(&entry, item_table_find(&table, entry.item.kind, "name")));
    item_table_free(&table);
}

/* `_i` says whether the entry is absent, as it may be in an undo step. */
START_TEST(an_unknown_kind_is_from_a_newer_version) {
    buffer row = {0};
    row_begin(&row);
    row_put_u32(&row, ITEM_KIND_COUNT);
    row_put_text(&row, "name");
    row_put_u32(&row, (uint32_t)_i);
    item_table table = {0};
    ck_assert_int_eq(decode(&row, &table), FAULT_STORE_NEWER);
    ck_assert_uint_eq(table.count, 0);
    item_table_free(&table);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_kind_is_read_back_as_itself, 0, ITEM_KIND_COUNT);
    tcase_add_loop_test(tests, an_unknown_kind_is_from_a_newer_version, 0, 2);
}
