#include "store/encoding/session_encoding.h"

#include <stdlib.h>

enum {
    MATRIX_WORDS = 16
};

void session_head_encode(const session_head *head, buffer *row) {
    row_put_text(row, head->token_hash);
    row_put_u32(row, head->can_upload);
    row_put_u32(row, head->history.first_slot);
    row_put_u32(row, head->history.count);
    row_put_u32(row, head->history.undoable);
    row_put_text(row, head->history.gesture);
}

void session_head_decode(row_reader *reader, session_head *head) {
    row_get_text(reader, head->token_hash, sizeof head->token_hash);
    head->can_upload = row_get_bool(reader);
    head->history.first_slot = row_get_below(reader, HISTORY_SLOTS);
    head->history.count = row_get_below(reader, HISTORY_SLOTS + 1);
    head->history.undoable = row_get_below(reader, head->history.count + 1);
    row_get_text(reader, head->history.gesture, sizeof head->history.gesture);
}

static void encode_panel(const item *item, buffer *row) {
    const panel_item *panel = &item->panel;
    row_put_text(row, panel->mesh);
    row_put_words(row, panel->transform.matrix, MATRIX_WORDS, sizeof(double));
}

static void decode_panel(row_reader *reader, item *item) {
    panel_item *panel = &item->panel;
    double matrix[MATRIX_WORDS];
    row_get_text(reader, panel->mesh, sizeof panel->mesh);
    row_get_words(reader, matrix, MATRIX_WORDS, sizeof(double));
    reader->damaged |= sv_transform_from_matrix(matrix, &panel->transform, NULL) != SV_OK;
}

static void encode_table_place(const item *item, buffer *row) {
    row_put_words(row, item->table.matrix, MATRIX_WORDS, sizeof(double));
    row_put_u32(row, item->table.placed);
    row_put_text(row, item->table.imported_as);
}

static void decode_table_place(row_reader *reader, item *item) {
    table_item *place = &item->table;
    row_get_words(reader, place->matrix, MATRIX_WORDS, sizeof(double));
    place->placed = row_get_bool(reader);
    row_get_text(reader, place->imported_as, sizeof place->imported_as);
    sv_transform checked;
    reader->damaged |= sv_transform_from_matrix(place->matrix, &checked, NULL) != SV_OK;
}

static void encode_list(const item *item, buffer *row) {
    const list_item *list = &item->list;
    row_put_text(row, list->panel);
    row_put_u32(row, list->run.loop);
    row_put_u32(row, list->run.first_edge);
    row_put_u32(row, list->run.count);
    row_put_u32(row, list->run.reversed);
    row_put_double(row, list->run.start_t);
    row_put_double(row, list->run.end_t);
}

static void decode_list(row_reader *reader, item *item) {
    list_item *list = &item->list;
    row_get_text(reader, list->panel, sizeof list->panel);
    list->run.loop = row_get_u32(reader);
    list->run.first_edge = row_get_u32(reader);
    list->run.count = row_get_u32(reader);
    list->run.reversed = row_get_bool(reader);
    list->run.start_t = row_get_double(reader);
    list->run.end_t = row_get_double(reader);
}

static void encode_seam(const item *item, buffer *row) {
    const seam_item *seam = &item->seam;
    for (const seam_side *side = seam->sides; side < seam->sides + 2; side++) {
        row_put_u32(row, side->count);
        for (uint32_t i = 0; i < side->count; i++) {
            row_put_text(row, side->lists[i]);
        }
    }
    row_put_u32(row, seam->flip);
    row_put_double(row, seam->length_tolerance);
    row_put_u32(row, seam->marks);
    row_put_u32(row, seam->notch_count);
    for (uint32_t i = 0; i < seam->notch_count; i++) {
        row_put_double(row, seam->notches[i].a);
        row_put_double(row, seam->notches[i].b);
    }
}

static void decode_notches(row_reader *reader, seam_item *seam) {
    seam->marks = (mark_rule)row_get_enum(reader, MARKS_IF_PAIRED + 1);
    seam->notches = row_get_new_array(reader, &seam->notch_count, sizeof *seam->notches);
    for (uint32_t i = 0; i < seam->notch_count; i++) {
        seam->notches[i].a = row_get_double(reader);
        seam->notches[i].b = row_get_double(reader);
    }
}

/* Allocates the names of both sides, and the notches. */
static void decode_seam(row_reader *reader, item *item) {
    seam_item *seam = &item->seam;
    for (seam_side *side = seam->sides; side < seam->sides + 2; side++) {
        side->lists = row_get_new_array(reader, &side->count, NAME_SIZE);
        for (uint32_t i = 0; i < side->count; i++) {
            row_get_text(reader, side->lists[i], NAME_SIZE);
        }
    }
    seam->flip = row_get_bool(reader);
    seam->length_tolerance = row_get_double(reader);
    seam->notches = NULL;
    seam->notch_count = 0;
    seam->marks = MARKS_IGNORED;
    if (reader->version >= 2) {
        decode_notches(reader, seam);
    }
}

static void free_decoded_seam(item *item) {
    free(item->seam.sides[0].lists);
    free(item->seam.sides[1].lists);
    free(item->seam.notches);
}

static void encode_unit(const item *item, buffer *row) {
    row_put_u32(row, item->unit);
}

static void decode_unit(row_reader *reader, item *item) {
    item->unit = (sv_unit)row_get_enum(reader, SV_UNIT_INCH + 1);
}

/* The stored form of one kind's value. The rest of what a kind needs is in model/item_kinds.c. */
typedef struct item_codec {
    void (*encode)(const item *item, buffer *row);
    void (*decode)(row_reader *reader, item *item);
    void (*free_decoded)(item *item); /* NULL when decoding allocates nothing */
} item_codec;

static const item_codec CODECS[] = {
    [ITEM_PANEL] = {encode_panel, decode_panel, NULL},
    [ITEM_LIST] = {encode_list, decode_list, NULL},
    [ITEM_SEAM] = {encode_seam, decode_seam, free_decoded_seam},
    [ITEM_UNIT] = {encode_unit, decode_unit, NULL},
    [ITEM_BODY] = {encode_panel, decode_panel, NULL},
    [ITEM_TABLE_PLACE] = {encode_table_place, decode_table_place, NULL},
};
_Static_assert(sizeof CODECS / sizeof *CODECS == ITEM_KIND_COUNT, "each item kind needs a codec");

void item_entry_encode(const item_entry *entry, buffer *row) {
    const item *item = &entry->item;
    row_put_u32(row, item->kind);
    row_put_text(row, item->name);
    row_put_u32(row, entry->absent);
    if (!entry->absent) {
        CODECS[item->kind].encode(item, row);
    }
}

static item_entry *decode_present(row_reader *reader, item *item) {
    const item_codec *codec = &CODECS[item->kind];
    codec->decode(reader, item);
    item_entry *entry = item_entry_copy(item, false);
    if (codec->free_decoded != NULL) {
        codec->free_decoded(item);
    }
    return entry;
}

void item_entry_decode(row_reader *reader, item_table *table) {
    item item = {.kind = (item_kind)row_get_enum(reader, ITEM_KIND_COUNT)};
    row_get_text(reader, item.name, sizeof item.name);
    item_entry *entry = row_get_bool(reader) ? item_entry_absent(item.kind, item.name)
                                             : decode_present(reader, &item);
    reader->out_of_memory |= entry == NULL || !item_table_reserve(table);
    reader->damaged |= item_table_find(table, item.kind, item.name) != NULL;
    if (reader->damaged || reader->out_of_memory) {
        item_entry_free(entry);
        return;
    }
    item_table_insert(table, entry);
}
