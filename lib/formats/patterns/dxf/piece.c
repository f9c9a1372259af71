/* The layers are those of ASTM D6673, which extends AAMA's. Its "quality validation curves" are
 * copies of four layers that should have more points, and in some exporters' files have fewer. */
#include "formats/patterns/dxf/piece.h"

#include "formats/patterns/dxf/rings.h"
#include "formats/patterns/dxf/texts.h"
#include "formats/text/ascii.h"
#include "formats/text/encoding.h"

enum {
    MAX_QUANTITY = 1000
};

/* Shares of a line's length. */
static const double SAME_POINT = 2e-5;
static const double ON_FOLD = 1.5e-3;
static const double SEW_LINE_LENGTH = 0.5; /* of the cut line's; a shorter one is for a pocket */
static const double DENSE_LENGTH_ERROR = 0.05;

typedef struct layers {
    sv_array paths[DXF_NO_ROLE];
    bool has_fold;
    sv_vec2 fold[2];
    sv_array *cut_line;
    sv_array *line; /* the chosen one, cut or sew, with its joints marked as corners */
} layers;

typedef struct piece_reader {
    dxf_file *file;
    sv_drawing *drawing;
    sv_drawn_piece *drawn;
    sv_quote name;
    layers own;
    layers *sample; /* may be `own` */
} piece_reader;

dxf_role sv_dxf_layer_role(sv_span layer) {
    static const struct {
        const char *name;
        dxf_role role;
    } LAYERS[] = {{"1", DXF_CUT_LINE},
                  {"2", DXF_TURN_POINTS},
                  {"3", DXF_CURVE_POINTS},
                  {"4", DXF_NOTCHES},
                  {"6", DXF_FOLD},
                  {"7", DXF_GRAIN},
                  {"8", DXF_INTERNAL_LINES},
                  {"11", DXF_CUT_OUTS},
                  {"14", DXF_SEW_LINE},
                  {"80", DXF_NOTCHES},
                  {"81", DXF_NOTCHES},
                  {"82", DXF_NOTCHES},
                  {"83", DXF_NOTCHES},
                  {"84", DXF_DENSE_CUT_LINE},
                  {"86", DXF_DENSE_CUT_OUTS},
                  {"85", DXF_DENSE_INTERNAL_LINES},
                  {"87", DXF_DENSE_SEW_LINE}};
    for (size_t i = 0; i < sizeof LAYERS / sizeof *LAYERS; i++) {
        if (span_is_keyword(layer, LAYERS[i].name)) {
            return LAYERS[i].role;
        }
    }
    return DXF_NO_ROLE;
}

static sv_vec2 first_point(const dxf_path *path) {
    return dxf_points(&path->points)[0].at;
}

static sv_vec2 last_point(const dxf_path *path) {
    return dxf_points(&path->points)[path->points.count - 1].at;
}

static sv_status warn(piece_reader *r, const char *code, const char *problem) {
    bool is_added = sv_drawing_warn(r->drawing, code, "piece \"%s\" %s", r->name.text, problem);
    return sv_dxf_allocated(r->file, is_added);
}

/* The ends of the first path that has two different ones. */
static bool find_straight_line(const sv_array *paths, sv_vec2 ends[2]) {
    for (size_t i = 0; i < paths->count; i++) {
        ends[0] = first_point(&dxf_paths(paths)[i]);
        ends[1] = last_point(&dxf_paths(paths)[i]);
        if (vec2_distance(ends[0], ends[1]) > 0) {
            return true;
        }
    }
    return false;
}

static double beside_fold(const layers *of, sv_vec2 point) {
    return 2 * vec2_triangle_area(of->fold[0], of->fold[1], point) /
           vec2_distance(of->fold[0], of->fold[1]);
}

/* Whether the ring lies on one side of the fold, and has an edge on it. */
static bool is_half(const layers *of, const sv_array *ring) {
    double tolerance = ON_FOLD * sv_ring_length(ring);
    double before = beside_fold(of, dxf_points(ring)[ring->count - 1].at);
    bool has_left = false;
    bool has_right = false;
    bool has_edge = false;
    for (size_t i = 0; i < ring->count; i++) {
        double offset = beside_fold(of, dxf_points(ring)[i].at);
        has_left |= offset > tolerance;
        has_right |= offset < -tolerance;
        has_edge |= fabs(before) <= tolerance && fabs(offset) <= tolerance;
        before = offset;
    }
    return has_edge && has_left != has_right;
}

static bool is_closed_by_fold(const layers *of, const dxf_path *path) {
    double tolerance = ON_FOLD * sv_ring_length(&path->points);
    return of->has_fold && fabs(beside_fold(of, first_point(path))) <= tolerance &&
           fabs(beside_fold(of, last_point(path))) <= tolerance;
}

/* The path of a joined layer that spans the most area, if it is closed. Otherwise NULL. */
static sv_array *main_ring(const layers *of, dxf_role role) {
    dxf_path *largest = NULL;
    double largest_area = -1;
    for (size_t i = 0; i < of->paths[role].count; i++) {
        dxf_path *path = &dxf_paths(&of->paths[role])[i];
        double area = sv_ring_area(&path->points);
        if (area > largest_area) {
            largest = path;
            largest_area = area;
        }
    }
    if (largest == NULL || !(largest->is_closed || is_closed_by_fold(of, largest))) {
        return NULL;
    }
    sv_dxf_remove_repeats(&largest->points);
    return largest->points.count >= 3 ? &largest->points : NULL;
}

static sv_status sort_into_layers(dxf_file *file, const dxf_piece *piece, layers *into) {
    sv_array paths = {0};
    sv_status status = sv_dxf_expand_block(file, piece->block, piece->insert, &paths);
    for (size_t i = 0; i < paths.count && status == SV_OK; i++) {
        dxf_path *path = &dxf_paths(&paths)[i];
        dxf_role role = sv_dxf_layer_role(path->layer);
        if (role != DXF_NO_ROLE) {
            status = sv_dxf_add_path(file, &into->paths[role], *path);
            path->points = (sv_array){0};
        }
    }
    sv_dxf_free_paths(&paths);
    static const dxf_role JOINED[] = {DXF_CUT_LINE,       DXF_SEW_LINE,       DXF_CUT_OUTS,
                                      DXF_DENSE_CUT_LINE, DXF_DENSE_SEW_LINE, DXF_DENSE_CUT_OUTS};
    for (size_t i = 0; i < sizeof JOINED / sizeof *JOINED && status == SV_OK; i++) {
        status = sv_dxf_join_paths(file, &into->paths[JOINED[i]]);
    }
    return status;
}

static sv_status read_layers(piece_reader *r, const dxf_piece *piece, layers *into) {
    sv_status status = sort_into_layers(r->file, piece, into);
    if (status != SV_OK) {
        return status;
    }
    into->has_fold = find_straight_line(&into->paths[DXF_FOLD], into->fold);
    into->line = into->cut_line = main_ring(into, DXF_CUT_LINE);
    if (into->cut_line == NULL) {
        return DXF_FAIL(r->file, piece->block->head.at,
                        "the outline of piece \"%s\", on layer 1 of block \"%s\", is %s",
                        r->name.text, sv_quote_of(piece->block->head.text).text,
                        into->paths[DXF_CUT_LINE].count > 0 ? "open; join its ends" : "missing");
    }
    return SV_OK;
}

/* A line through the middle of a piece that is drawn whole is no fold. */
static sv_status settle_fold(piece_reader *r) {
    layers *own = &r->own;
    layers *sample = r->sample;
    sample->has_fold = sample->has_fold && is_half(sample, sample->cut_line);
    sv_status status = SV_OK;
    if (!own->has_fold && sample->has_fold) {
        dxf_grading grading;
        own->has_fold = sv_dxf_match_sizes(sample->cut_line, own->cut_line, &grading);
        status = sv_dxf_allocated(r->file, own->has_fold);
        for (size_t i = 0; i < 2 && own->has_fold; i++) {
            own->fold[i] = sv_dxf_grade_point(&grading, sample->fold[i]);
        }
        sv_dxf_free_grading(&grading);
    }
    own->has_fold = own->has_fold && is_half(own, own->cut_line);
    r->drawn->has_fold = own->has_fold;
    memcpy(r->drawn->fold, own->fold, sizeof own->fold);
    if (status == SV_OK && !own->has_fold && own->paths[DXF_FOLD].count > 0) {
        return warn(r, "fold_ignored",
                    "was not unfolded, because its fold line is not one of its edges");
    }
    return status;
}

static sv_array *usable_sew_line(const layers *of) {
    sv_array *ring = main_ring(of, DXF_SEW_LINE);
    bool is_usable = ring != NULL && (!of->has_fold || is_half(of, ring)) &&
                     sv_ring_length(ring) >= SEW_LINE_LENGTH * sv_ring_length(of->cut_line);
    return is_usable ? ring : NULL;
}

static sv_status choose_line(piece_reader *r) {
    if (r->file->request->use_cut_line ||
        r->own.paths[DXF_SEW_LINE].count + r->sample->paths[DXF_SEW_LINE].count == 0) {
        return SV_OK;
    }
    sv_array *own = usable_sew_line(&r->own);
    sv_array *sample = usable_sew_line(r->sample);
    if (own == NULL) {
        return warn(r, "cut_line_used",
                    "has no sew line that goes all round it, so its cut line was used");
    }
    r->sample->line = sample != NULL ? sample : r->sample->cut_line;
    r->own.line = own;
    return SV_OK;
}

static sv_status copy_outline(piece_reader *r) {
    const sv_array *ring = r->own.line;
    bool is_cut_line = ring == r->own.cut_line;
    const sv_array *dense =
        main_ring(&r->own, is_cut_line ? DXF_DENSE_CUT_LINE : DXF_DENSE_SEW_LINE);
    if (dense != NULL && dense->count > ring->count &&
        fabs(sv_ring_length(dense) / sv_ring_length(ring) - 1) < DENSE_LENGTH_ERROR) {
        ring = dense;
    }
    sv_array *outline = &r->drawn->outline;
    if (!array_reserve(outline, ring->count, sizeof(sv_drawn_point))) {
        return sv_dxf_allocated(r->file, false);
    }
    for (; outline->count < ring->count; outline->count++) {
        dxf_points(outline)[outline->count] =
            (sv_drawn_point){.at = dxf_points(ring)[outline->count].at};
    }
    return SV_OK;
}

static size_t count_ends_at(const sv_array *paths, sv_vec2 at, double tolerance) {
    size_t count = 0;
    for (size_t i = 0; i < paths->count; i++) {
        const dxf_path *path = &dxf_paths(paths)[i];
        count += vec2_distance(first_point(path), at) <= tolerance ||
                 vec2_distance(last_point(path), at) <= tolerance;
    }
    return count;
}

/* Appends the sv_vec2s of the line's corners, or none if it has no turn point. An internal line
 * that ends on the outline has a turn point of its own there, which makes no corner. A line may
 * have no other turn points than those, so an unmarked sharp turn is a corner too. */
static sv_status find_corners(dxf_file *file, const layers *of, sv_array *corners) {
    const sv_array *turns = &of->paths[DXF_TURN_POINTS];
    const sv_array *curves = &of->paths[DXF_CURVE_POINTS];
    const sv_array *lines = &of->paths[DXF_INTERNAL_LINES];
    double tolerance = SAME_POINT * sv_ring_length(of->line);
    bool has_turn_point = false;
    sv_status status = sv_dxf_spend_passes(file, of->line, turns->count);
    for (size_t i = 0; i < of->line->count && status == SV_OK; i++) {
        sv_vec2 at = dxf_points(of->line)[i].at;
        size_t turn_count = count_ends_at(turns, at, tolerance);
        bool is_sharp = sv_dxf_is_sharp(of->line, i);
        if (turn_count == 0 && !is_sharp) {
            continue;
        }
        has_turn_point |= turn_count > 0;
        bool is_curved = count_ends_at(curves, at, tolerance) > 0;
        bool is_corner = is_sharp ? turn_count > 0 || !is_curved
                                  : turn_count > count_ends_at(lines, at, tolerance) && !is_curved;
        status = sv_dxf_allocated(file, !is_corner || array_push(corners, &at, sizeof at));
        status = status == SV_OK ? sv_dxf_spend_passes(file, curves, 1) : status;
        status = status == SV_OK ? sv_dxf_spend_passes(file, lines, 1) : status;
    }
    corners->count = has_turn_point ? corners->count : 0;
    return status;
}

static sv_status mark_corners(piece_reader *r, const dxf_grading *grading) {
    sv_array corners = {0};
    sv_array *outline = &r->drawn->outline;
    sv_status status = grading->is_matched ? find_corners(r->file, r->sample, &corners) : SV_OK;
    bool is_inherited = corners.count > 0 && r->sample != &r->own;
    if (status == SV_OK && corners.count == 0) {
        status = find_corners(r->file, &r->own, &corners);
    }
    for (size_t i = 0; i < corners.count && status == SV_OK; i++) {
        sv_vec2 at = ((const sv_vec2 *)corners.items)[i];
        at = is_inherited ? sv_dxf_grade_point(grading, at) : at;
        dxf_points(outline)[sv_dxf_nearest_vertex(outline, at)].is_corner = true;
        status = sv_dxf_spend_passes(r->file, outline, 2);
        status = status == SV_OK ? sv_dxf_spend_passes(r->file, grading->from, 1) : status;
    }
    free(corners.items);
    return status;
}

/* A notch is a point, or a stroke that starts on the cut line, or a V with both its ends there. */
static sv_vec2 notch_position(const layers *of, const dxf_path *notch) {
    sv_vec2 first = first_point(notch);
    sv_vec2 last = last_point(notch);
    if (notch->points.count > 2) {
        return vec2_lerp(first, last, 0.5);
    }
    bool starts_nearer = sv_ring_nearest(of->cut_line, first).distance <=
                         sv_ring_nearest(of->cut_line, last).distance;
    return starts_nearer ? first : last;
}

static sv_status add_notches(piece_reader *r, const dxf_grading *grading) {
    const layers *from = r->own.paths[DXF_NOTCHES].count > 0 ? &r->own : r->sample;
    const sv_array *notches = &from->paths[DXF_NOTCHES];
    const sv_array *searched[] = {from->cut_line, grading->from, grading->to};
    sv_status status = SV_OK;
    for (size_t i = 0; i < 3 && status == SV_OK; i++) {
        status = sv_dxf_spend_passes(r->file, searched[i], 2 * notches->count);
    }
    for (size_t i = 0; i < notches->count && status == SV_OK; i++) {
        sv_vec2 at = notch_position(from, &dxf_paths(notches)[i]);
        at = from == &r->own ? at : sv_dxf_grade_point(grading, at);
        status = sv_dxf_allocated(r->file, array_push(&r->drawn->notches, &at, sizeof at));
    }
    if (status == SV_OK && from != &r->own && notches->count > 0 && !grading->is_matched) {
        return warn(r, "notches_estimated",
                    "has other points than in the sample size, so its notches were placed by "
                    "their share of the outline's length");
    }
    return status;
}

static sv_status add_corners_and_notches(piece_reader *r) {
    dxf_grading grading;
    sv_status status =
        sv_dxf_allocated(r->file, sv_dxf_match_sizes(r->sample->line, r->own.line, &grading));
    status = status == SV_OK ? mark_corners(r, &grading) : status;
    status = status == SV_OK ? add_notches(r, &grading) : status;
    sv_dxf_free_grading(&grading);
    return status;
}

static size_t total_points(const sv_array *paths) {
    size_t total = 0;
    for (size_t i = 0; i < paths->count; i++) {
        total += dxf_paths(paths)[i].points.count;
    }
    return total;
}

static sv_array *denser(layers *of, dxf_role role, dxf_role dense_role) {
    sv_array *plain = &of->paths[role];
    sv_array *dense = &of->paths[dense_role];
    return dense->count >= plain->count && total_points(dense) > total_points(plain) ? dense
                                                                                     : plain;
}

/* Moves the path's points to the piece. A cut-out that leaves the outline can only be a line. */
static sv_status add_inner_path(piece_reader *r, dxf_path *path, bool is_cut) {
    sv_array *points = &path->points;
    bool is_hole = is_cut && path->is_closed && sv_ring_area(points) > 0;
    sv_status status =
        sv_dxf_spend_passes(r->file, &r->drawn->outline, is_hole ? points->count : 0);
    if (status != SV_OK) {
        return status;
    }
    for (size_t i = 0; i < points->count; i++) {
        dxf_points(points)[i].is_corner = false;
        is_hole = is_hole && sv_dxf_ring_contains(&r->drawn->outline, dxf_points(points)[i].at);
    }
    sv_drawn_point first = dxf_points(points)[0];
    bool needs_last_edge =
        !is_hole && path->is_closed && vec2_distance(first.at, last_point(path)) > 0;
    if ((needs_last_edge && !array_push(points, &first, sizeof first)) ||
        !array_push(is_hole ? &r->drawn->holes : &r->drawn->lines, points, sizeof *points)) {
        return sv_dxf_allocated(r->file, false);
    }
    *points = (sv_array){0};
    return SV_OK;
}

static sv_status add_inner_paths(piece_reader *r, const sv_array *paths, bool is_cut) {
    sv_status status = SV_OK;
    for (size_t i = 0; i < paths->count && status == SV_OK; i++) {
        dxf_path *path = &dxf_paths(paths)[i];
        if (path->points.count > 1 && &path->points != r->own.cut_line) {
            status = add_inner_path(r, path, is_cut);
        }
    }
    return status;
}

/* Optitex draws cut-outs on the layer of the cut line. */
static sv_status add_holes_and_lines(piece_reader *r) {
    layers *own = &r->own;
    const sv_array *lines = denser(own, DXF_INTERNAL_LINES, DXF_DENSE_INTERNAL_LINES);
    sv_status status = add_inner_paths(r, denser(own, DXF_CUT_OUTS, DXF_DENSE_CUT_OUTS), true);
    status = status == SV_OK ? add_inner_paths(r, &own->paths[DXF_CUT_LINE], true) : status;
    return status == SV_OK ? add_inner_paths(r, lines, false) : status;
}

static bool read_count(sv_span text, uint32_t *count) {
    double value = 0;
    text = sv_dxf_trim(text);
    if (text.size == 0 || sv_double_from_text(text, &value) != text.size || value < 0 ||
        value > MAX_QUANTITY || value != floor(value)) {
        return false;
    }
    *count = (uint32_t)value;
    return true;
}

/* "right,left", or a single number of pieces that are cut in pairs, from doubled cloth. */
static sv_status read_quantity(piece_reader *r, const dxf_piece *piece, const dxf_piece *sample) {
    sv_span text = sv_dxf_value(&piece->block->entities, "quantity");
    text = text.size > 0 ? text : sv_dxf_value(&sample->block->entities, "quantity");
    if (text.size == 0) {
        return SV_OK;
    }
    sv_drawn_piece *drawn = r->drawn;
    const char *comma = memchr(text.start, ',', text.size);
    if (comma == NULL && read_count(text, &drawn->copies)) {
        drawn->mirrored_copies = drawn->copies / 2;
        drawn->copies -= drawn->mirrored_copies;
    } else if (comma == NULL || !read_count(span_between(text.start, comma), &drawn->copies) ||
               !read_count(span_between(comma + 1, span_end(text)), &drawn->mirrored_copies)) {
        return DXF_FAIL(r->file, text.start,
                        "the quantity of piece \"%s\" is \"%s\", but must be a whole number up to "
                        "%d, or two of them as in \"1,1\"",
                        r->name.text, sv_quote_of(text).text, MAX_QUANTITY);
    }
    return SV_OK;
}

static sv_status read_piece(piece_reader *r, const dxf_piece *piece, const dxf_piece *sample) {
    sv_status status = read_layers(r, piece, &r->own);
    if (status == SV_OK && sample != piece) {
        status = read_layers(r, sample, r->sample);
    }
    static sv_status (*const STEPS[])(piece_reader *) = {
        settle_fold, choose_line, copy_outline, add_corners_and_notches, add_holes_and_lines};
    for (size_t i = 0; i < sizeof STEPS / sizeof *STEPS && status == SV_OK; i++) {
        status = STEPS[i](r);
    }
    sv_vec2 grain[2];
    if (find_straight_line(&r->own.paths[DXF_GRAIN], grain) ||
        find_straight_line(&r->sample->paths[DXF_GRAIN], grain)) {
        r->drawn->grain = vec2_sub(grain[1], grain[0]);
    }
    return status == SV_OK ? read_quantity(r, piece, sample) : status;
}

sv_status sv_dxf_add_piece(dxf_file *file, const dxf_piece *piece, const dxf_piece *sample,
                           sv_drawing *drawing) {
    char *name = NULL;
    sv_status status = sv_dxf_copy_name(file, piece->name, &name);
    if (status != SV_OK) {
        return status;
    }
    layers sample_layers = {0};
    piece_reader r = {.file = file, .drawing = drawing, .name = sv_quote_of(span_of(name))};
    r.sample = sample != piece ? &sample_layers : &r.own;
    r.drawn = sv_drawing_add_piece(drawing, name);
    free(name);
    status = r.drawn != NULL ? read_piece(&r, piece, sample) : sv_dxf_allocated(file, false);
    for (size_t role = 0; role < DXF_NO_ROLE; role++) {
        sv_dxf_free_paths(&r.own.paths[role]);
        sv_dxf_free_paths(&sample_layers.paths[role]);
    }
    return status;
}
