#include "formats/patterns/dxf/style.h"

#include "formats/patterns/dxf/piece.h"
#include "formats/patterns/dxf/texts.h"
#include "formats/text/ascii.h"
#include "formats/text/encoding.h"
#include "geometry/base/fail.h"

enum {
    MAX_SIZES = 1000,
    SIZE_LIST_SIZE = 250
};

/* One size of one piece. */
typedef struct entry {
    dxf_piece piece;
    size_t rank; /* among the pieces that have the same name and size */
} entry;

typedef struct style {
    dxf_file *file;
    sv_drawing *drawing;
    entry *entries; /* in the file's order */
    entry **sorted; /* by name, size and rank */
    size_t count;
    sv_array sizes; /* of sv_span: the drawing's sizes as the file spells them */
    sv_span sample_size, chosen_size;
} style;

static bool has_role(const dxf_block *block, dxf_role role) {
    for (size_t i = 0; i < block->entities.count; i++) {
        const dxf_entity *entity = (const dxf_entity *)block->entities.items + i;
        bool is_text = entity->kind == DXF_TEXT || entity->kind == DXF_MTEXT;
        bool is_right_kind = (entity->kind == DXF_POINT) == (role == DXF_TURN_POINTS);
        if (!is_text && is_right_kind && sv_dxf_layer_role(entity->layer) == role) {
            return true;
        }
    }
    return false;
}

static sv_span piece_name(const dxf_block *block) {
    return sv_dxf_value(&block->entities, "piecename");
}

/* Whether model space only inserts blocks, one for each block that has a cut line. Such blocks may
 * lie on top of each other, so as a plain drawing they would hide each other. */
static bool only_inserts_cut_lines(const dxf_file *file) {
    size_t inserts = 0;
    for (size_t i = 0; i < file->entities.count; i++) {
        dxf_kind kind = ((const dxf_entity *)file->entities.items)[i].kind;
        if (kind != DXF_INSERT && kind != DXF_TEXT && kind != DXF_MTEXT) {
            return false;
        }
        inserts += kind == DXF_INSERT;
    }
    size_t cut_lines = 0;
    for (size_t i = 0; i < file->blocks.count; i++) {
        cut_lines += has_role((const dxf_block *)file->blocks.items + i, DXF_CUT_LINE);
    }
    return inserts > 1 && inserts == cut_lines;
}

static bool has_piece_text(const dxf_block *block) {
    return piece_name(block).size > 0 || sv_dxf_value(&block->entities, "size").size > 0 ||
           sv_dxf_value(&block->entities, "quantity").size > 0;
}

/* A plain drawing may have a layer 1 too, so the file must show something more of the standard. */
bool sv_dxf_is_style(const dxf_file *file) {
    bool has_style_text = sv_dxf_style_value(file, "stylename").size > 0 ||
                          sv_dxf_style_value(file, "samplesize").size > 0;
    for (size_t i = 0; i < file->blocks.count; i++) {
        const dxf_block *block = (const dxf_block *)file->blocks.items + i;
        if (has_role(block, DXF_CUT_LINE) &&
            (has_style_text || has_piece_text(block) || has_role(block, DXF_TURN_POINTS) ||
             has_role(block, DXF_GRAIN) || has_role(block, DXF_SEW_LINE))) {
            return true;
        }
    }
    return only_inserts_cut_lines(file);
}

static int compare_places(const void *left, const void *right) {
    const char *a = ((const entry *)left)->piece.block->head.at;
    const char *b = ((const entry *)right)->piece.block->head.at;
    return (a > b) - (a < b);
}

static void find_inserts(style *s) {
    dxf_file *file = s->file;
    for (size_t i = file->entities.count; i-- > 0;) {
        const dxf_entity *entity = (const dxf_entity *)file->entities.items + i;
        const dxf_block *block =
            entity->kind == DXF_INSERT ? sv_dxf_find_block(file, entity->text) : NULL;
        if (block != NULL) {
            s->entries[block - (const dxf_block *)file->blocks.items].piece.insert = entity;
        } else if (entity->kind == DXF_INSERT) {
            file->missing_insert = entity;
        }
    }
}

/* A block that has neither a name nor an insert in model space is a part of another, or unused. */
static void find_pieces(style *s) {
    find_inserts(s);
    bool has_model = s->file->entities.count > 0;
    for (size_t i = 0; i < s->file->blocks.count; i++) {
        const dxf_block *block = (const dxf_block *)s->file->blocks.items + i;
        dxf_piece piece = {block, s->entries[i].piece.insert, piece_name(block),
                           sv_dxf_value(&block->entities, "size")};
        if (piece.size.size == 0) {
            piece.size = sv_dxf_value(&block->entities, "sizename");
        }
        if (piece.name.size > 0 ||
            ((piece.insert != NULL || !has_model) && has_role(block, DXF_CUT_LINE))) {
            piece.name = piece.name.size > 0 ? piece.name : block->head.text;
            s->entries[s->count++].piece = piece;
        }
    }
    qsort(s->entries, s->count, sizeof(entry), compare_places);
}

static size_t size_index(const style *s, sv_span size) {
    size_t i = 0;
    while (i < s->sizes.count && sv_dxf_compare_names(((sv_span *)s->sizes.items)[i], size) != 0) {
        i++;
    }
    return i;
}

static sv_status add_size(style *s, sv_span size) {
    sv_status status = sv_dxf_spend(s->file, s->sizes.count / 4);
    if (status != SV_OK || size.size == 0 || size_index(s, size) < s->sizes.count) {
        return status;
    }
    if (s->sizes.count == MAX_SIZES) {
        return SV_FAIL(s->file->source.error, SV_TOO_LARGE, "the file has more than %d sizes",
                       MAX_SIZES);
    }
    char *name = NULL;
    status = sv_dxf_copy_name(s->file, size, &name);
    if (status == SV_OK && !(array_push(&s->sizes, &size, sizeof size) &&
                             array_push(&s->drawing->sizes, (const void *)&name, sizeof name))) {
        free(name);
        return sv_dxf_allocated(s->file, false);
    }
    return status;
}

/* Where the file names no sample size that it holds, it is the one that has the turn points. */
static sv_status find_sizes(style *s) {
    sv_status status = SV_OK;
    for (size_t i = 0; i < s->count && status == SV_OK; i++) {
        status = add_size(s, s->entries[i].piece.size);
    }
    s->sample_size = sv_dxf_style_value(s->file, "samplesize");
    if (status == SV_OK && s->sizes.count == 0) {
        return add_size(s, s->sample_size);
    }
    if (status == SV_OK && size_index(s, s->sample_size) == s->sizes.count) {
        s->sample_size = *(sv_span *)s->sizes.items;
        for (size_t i = s->count; i-- > 0;) {
            const dxf_piece *piece = &s->entries[i].piece;
            if (piece->size.size > 0 && has_role(piece->block, DXF_TURN_POINTS)) {
                s->sample_size = piece->size;
            }
        }
    }
    return status;
}

static sv_status fail_for_size(const style *s, const char *wanted) {
    char list[SIZE_LIST_SIZE + sizeof ", ..."] = "";
    size_t length = 0;
    for (size_t i = 0; i < s->sizes.count; i++) {
        sv_quote name = sv_quote_of(span_of(((char **)s->drawing->sizes.items)[i]));
        bool fits = length + strlen(name.text) + 2 <= SIZE_LIST_SIZE;
        length += (size_t)snprintf(list + length, sizeof list - length, "%s%s", i > 0 ? ", " : "",
                                   fits ? name.text : "...");
        if (!fits) {
            break;
        }
    }
    return SV_FAIL(s->file->source.error, SV_INVALID_ARGUMENT,
                   "the file has no size \"%s\"; its sizes are %s",
                   sv_quote_of(span_of(wanted)).text, list);
}

static sv_status choose_size(style *s) {
    const char *wanted = s->file->request->size_name;
    char *const *names = s->drawing->sizes.items;
    s->chosen_size = s->sample_size;
    if (s->sizes.count == 0) {
        return SV_OK;
    }
    size_t index = wanted != NULL ? 0 : size_index(s, s->sample_size);
    while (wanted != NULL && index < s->sizes.count &&
           sv_dxf_compare_names(span_of(names[index]), span_of(wanted)) != 0) {
        index++;
    }
    if (index == s->sizes.count) {
        return fail_for_size(s, wanted != NULL ? wanted : "");
    }
    s->chosen_size = ((sv_span *)s->sizes.items)[index];
    return sv_dxf_copy_name(s->file, s->chosen_size, &s->drawing->size);
}

static bool name_ends_with_size(const dxf_piece *piece) {
    if (piece->name.size < piece->size.size + 2) {
        return false;
    }
    sv_span end = {span_end(piece->name) - piece->size.size, piece->size.size};
    char separator = end.start[-1];
    return sv_dxf_compare_names(end, piece->size) == 0 &&
           (separator == '_' || separator == '-' || separator == ' ' || separator == '.');
}

/* FRONT_S and FRONT_M are one piece, if every name in a nest ends with its size. */
static void remove_sizes_from_names(style *s) {
    bool is_in_every_name = s->sizes.count > 1;
    for (size_t i = 0; i < s->count; i++) {
        const dxf_piece *piece = &s->entries[i].piece;
        is_in_every_name &= piece->size.size == 0 || name_ends_with_size(piece);
    }
    for (size_t i = 0; i < s->count && is_in_every_name; i++) {
        dxf_piece *piece = &s->entries[i].piece;
        piece->name.size -= piece->size.size > 0 ? piece->size.size + 1 : 0;
    }
}

static int compare_names_and_sizes(const entry *a, const entry *b) {
    int order = sv_dxf_compare_names(a->piece.name, b->piece.name);
    return order != 0 ? order : sv_dxf_compare_names(a->piece.size, b->piece.size);
}

static int compare_entries(const void *left, const void *right) {
    const entry *a = *(entry *const *)left;
    const entry *b = *(entry *const *)right;
    int order = compare_names_and_sizes(a, b);
    return order != 0 ? order : (a->rank > b->rank) - (a->rank < b->rank);
}

static void sort_entries(style *s) {
    for (size_t i = 0; i < s->count; i++) {
        s->entries[i].rank = i;
        s->sorted[i] = &s->entries[i];
    }
    qsort((void *)s->sorted, s->count, sizeof(entry *), compare_entries);
    for (size_t i = 0; i < s->count; i++) {
        bool repeats = i > 0 && compare_names_and_sizes(s->sorted[i - 1], s->sorted[i]) == 0;
        s->sorted[i]->rank = repeats ? s->sorted[i - 1]->rank + 1 : 0;
    }
}

/* The same piece in another size, or NULL. */
static const dxf_piece *in_size(const style *s, const entry *of, sv_span size) {
    entry wanted = *of;
    wanted.piece.size = size;
    const entry *key = &wanted;
    entry *const *found = (entry *const *)bsearch((const void *)&key, (const void *)s->sorted,
                                                  s->count, sizeof(entry *), compare_entries);
    return found != NULL ? &(*found)->piece : NULL;
}

static bool is_graded(const style *s, const entry *of) {
    size_t count = 0;
    for (size_t i = 0; i < s->sizes.count; i++) {
        count += in_size(s, of, ((sv_span *)s->sizes.items)[i]) != NULL;
    }
    return count > 1;
}

static sv_status warn_of_missing_size(style *s, const dxf_piece *piece, const char *outcome) {
    char *name = NULL;
    sv_status status = sv_dxf_copy_name(s->file, piece->name, &name);
    if (status == SV_OK) {
        bool is_added = sv_drawing_warn(
            s->drawing, "size_missing", "piece \"%s\" is not drawn in size \"%s\", so %s",
            sv_quote_of(span_of(name)).text, sv_quote_of(span_of(s->drawing->size)).text, outcome);
        status = sv_dxf_allocated(s->file, is_added);
    }
    free(name);
    return status;
}

/* Each piece is added at its sample size's entry, so that all sizes list them in the same order. */
static sv_status add_entry(style *s, const entry *at) {
    const dxf_piece *piece = &at->piece;
    const dxf_piece *sample = in_size(s, at, s->sample_size);
    const dxf_piece *chosen = in_size(s, at, s->chosen_size);
    if (piece->size.size == 0) {
        return chosen == NULL || chosen == piece
                   ? sv_dxf_add_piece(s->file, piece, piece, s->drawing)
                   : SV_OK;
    }
    if (piece != (sample != NULL ? sample : chosen)) {
        return SV_OK;
    }
    if (chosen != NULL) {
        return sv_dxf_add_piece(s->file, chosen, piece, s->drawing);
    }
    sv_status status = sv_dxf_spend(s->file, s->sizes.count);
    if (status == SV_OK && is_graded(s, at)) {
        return warn_of_missing_size(s, piece, "it was left out");
    }
    status = status == SV_OK ? warn_of_missing_size(s, piece, "its only size was used") : status;
    return status == SV_OK ? sv_dxf_add_piece(s->file, piece, piece, s->drawing) : status;
}

static sv_status read_entries(style *s) {
    find_pieces(s);
    sv_status status = find_sizes(s);
    status = status == SV_OK ? choose_size(s) : status;
    remove_sizes_from_names(s);
    sort_entries(s);
    for (size_t i = 0; i < s->count && status == SV_OK; i++) {
        status = add_entry(s, &s->entries[i]);
    }
    return status;
}

sv_status sv_dxf_read_style(dxf_file *file, sv_drawing *drawing) {
    style s = {.file = file, .drawing = drawing};
    s.entries = calloc(file->blocks.count, sizeof(entry));
    s.sorted = (entry **)calloc(file->blocks.count, sizeof(entry *));
    sv_status status =
        s.entries != NULL && s.sorted != NULL ? read_entries(&s) : sv_dxf_allocated(file, false);
    free(s.entries);
    free((void *)s.sorted);
    free(s.sizes.items);
    return status;
}
