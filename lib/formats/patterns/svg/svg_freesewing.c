/* FreeSewing drafts in millimetres, which the tolerances here rely on. */
#include "formats/patterns/svg/svg_freesewing.h"

#include "formats/patterns/curves.h"
#include "formats/patterns/joining.h"
#include "formats/patterns/svg/svg_allowance.h"
#include "formats/patterns/svg/svg_style.h"
#include "geometry/base/job.h"

#include <math.h>

enum {
    MAX_NOTCHES = 256,
    MAX_QUANTITY = 100000
};

static const double METRES = 0.001;
static const double ENDS_MEET = 0.5;
static const double LOOP_LENGTH = 30;
static const double NOTCH_REACH = 5; /* further in, the symbol marks a point such as the bust's */

typedef enum line_use {
    USE_NONE,
    USE_SEAM,
    USE_ALLOWANCE,
    USE_MARK,
    USE_FOLD,
    USE_GRAIN
} line_use;

typedef struct part_reader {
    const sv_drawing_request *request;
    const svg_document *document;
    const svg_part *part;
    sv_array seams, allowances, marks; /* of sv_polyline, which they own */
    bool has_fold;
    sv_vec2 fold[2], grain;
} part_reader;

static bool has_any_class(const svg_document *document, const svg_element *element,
                          const char *const *names) {
    for (; *names != NULL; names++) {
        if (sv_svg_has_class(document, element, *names)) {
            return true;
        }
    }
    return false;
}

static line_use use_of(const svg_document *document, const svg_element *path) {
    static const char *const ANNOTATIONS[] = {"hidden", "grid",    "scalebox", "note",
                                              "mark",   "bartack", "logo",     NULL};
    static const char *const GUIDES[] = {"help", "dashed", "dotted", "lashed", NULL};
    static const char *const MATERIALS[] = {"fabric", "various",  "lining", "interfacing",
                                            "canvas", "contrast", NULL};
    sv_span marker = span_of(sv_svg_attribute(document, path, "marker-start"));
    if (span_starts_with(marker, "url(#cutonfold")) {
        return USE_FOLD;
    }
    if (span_starts_with(marker, "url(#grainline")) {
        return USE_GRAIN;
    }
    if (marker.size > 0 || has_any_class(document, path, ANNOTATIONS)) {
        return USE_NONE;
    }
    if (sv_svg_has_class(document, path, "sa")) {
        return USE_ALLOWANCE;
    }
    if (has_any_class(document, path, GUIDES)) {
        return USE_MARK;
    }
    bool has_class = sv_svg_attribute(document, path, "class")[0] != '\0';
    return !has_class || has_any_class(document, path, MATERIALS) ? USE_SEAM : USE_MARK;
}

static sv_vec2 first_point(const sv_polyline *line) {
    return ((const sv_drawn_point *)line->points.items)[0].at;
}

static sv_vec2 last_point(const sv_polyline *line) {
    return ((const sv_drawn_point *)line->points.items)[line->points.count - 1].at;
}

static bool take_line(part_reader *reader, sv_polyline *line, line_use use) {
    sv_vec2 first = first_point(line);
    sv_vec2 last = last_point(line);
    if (use == USE_FOLD && !reader->has_fold) {
        reader->has_fold = true;
        reader->fold[0] = first;
        reader->fold[1] = last;
    } else if (use == USE_GRAIN) {
        reader->grain = (sv_vec2){last.x - first.x, last.y - first.y};
    } else if (use == USE_SEAM || use == USE_ALLOWANCE || use == USE_MARK) {
        sv_array *others = use == USE_MARK ? &reader->marks : &reader->allowances;
        if (!array_push(use == USE_SEAM ? &reader->seams : others, line, sizeof *line)) {
            return false;
        }
        line->points = (sv_array){0};
    }
    return true;
}

static sv_status sort_lines(part_reader *reader, svg_scene *scene, sv_error *error) {
    line_use use = USE_NONE;
    for (size_t i = 0; i < reader->part->line_count; i++) {
        sv_polyline *line = (sv_polyline *)scene->lines.items + reader->part->first_line + i;
        if (i == 0 || line->group != line[-1].group) {
            use = use_of(reader->document, svg_shape_of(scene, line));
        }
        if (!take_line(reader, line, use)) {
            return sv_fail_out_of_memory(error);
        }
    }
    sv_job *job = reader->request->job;
    sv_status status = sv_join_polylines(&reader->seams, METRES, job, error);
    return status == SV_OK ? sv_join_polylines(&reader->allowances, METRES, job, error) : status;
}

static sv_polyline *largest(const sv_array *lines) {
    sv_polyline *found = NULL;
    double found_area = -1;
    for (size_t i = 0; i < lines->count; i++) {
        sv_polyline *line = (sv_polyline *)lines->items + i;
        double area = sv_ring_area(&line->points);
        if (line->points.count >= 2 && area > found_area) {
            found = line;
            found_area = area;
        }
    }
    return found;
}

static bool lies_on_fold(const part_reader *reader, sv_vec2 point) {
    sv_vec2 start = reader->fold[0];
    sv_vec2 along = {reader->fold[1].x - start.x, reader->fold[1].y - start.y};
    double offset = along.x * (point.y - start.y) - along.y * (point.x - start.x);
    return reader->has_fold && fabs(offset) <= ENDS_MEET * hypot(along.x, along.y);
}

/* A line may be left open along the fold. */
static bool is_ring(const part_reader *reader, const sv_polyline *line) {
    return line->is_closed ||
           (lies_on_fold(reader, first_point(line)) && lies_on_fold(reader, last_point(line)));
}

static bool trace_cut_line(const part_reader *reader, const sv_polyline *seam, sv_array *cut) {
    sv_polyline *widest = largest(&reader->allowances);
    if (widest != NULL && is_ring(reader, widest) &&
        sv_ring_area(&widest->points) > sv_ring_area(&seam->points)) {
        *cut = widest->points;
        widest->points = (sv_array){0};
        return true;
    }
    const sv_polyline *open[ALLOWANCE_MAX_LINES];
    size_t count = 0;
    if (widest != NULL && !widest->is_closed) {
        open[count++] = widest;
    }
    for (size_t i = 0;
         widest != NULL && i < reader->allowances.count && count < ALLOWANCE_MAX_LINES; i++) {
        const sv_polyline *line = (const sv_polyline *)reader->allowances.items + i;
        if (line != widest && !line->is_closed && line->points.count >= 2) {
            open[count++] = line;
        }
    }
    return sv_trace_allowance(&seam->points, open, count, ENDS_MEET, cut);
}

/* The title has "Cut 2 mirrored from…" for each material, or that text's keys if it was not
 * translated. The first material counts. */
static bool read_quantity(const char *text, sv_drawn_piece *piece) {
    text += strspn(text, " \t\r\n");
    const char *key = "plugin-annotations:cut";
    size_t skipped = span_starts_with(span_of(text), key) ? strlen(key) : strlen("Cut");
    if (skipped != strlen(key) && !span_starts_with(span_of(text), "Cut")) {
        return false;
    }
    static const char SEPARATORS[] = " ,\xC2\xA0";
    text += skipped + strspn(text + skipped, SEPARATORS);
    char *rest = NULL;
    unsigned long count = ascii_is_digit(text[0]) ? strtoul(text, &rest, 10) : 0;
    if (count == 0 || count > MAX_QUANTITY) {
        return false;
    }
    sv_span next = span_of(rest + strspn(rest, SEPARATORS));
    bool is_paired =
        span_starts_with(next, "mirrored") || span_starts_with(next, "plugin-annotations:mirrored");
    piece->mirrored_copies = is_paired ? (uint32_t)count / 2 : 0;
    piece->copies = (uint32_t)count - piece->mirrored_copies;
    return true;
}

static bool mentions_fold(const char *title) {
    return strstr(title, "plugin-annotations:onFold") != NULL || strstr(title, "fold") != NULL;
}

/* Only the arrow tells which edge is the fold. */
static bool read_title(const part_reader *reader, sv_drawn_piece *piece, sv_drawing *drawing) {
    const svg_element *group = reader->part->element;
    for (size_t i = svg_index_of(reader->document, group); i < group->end; i++) {
        const svg_element *element = svg_element_at(reader->document, i);
        const char *text = element->kind == SVG_TEXT ? sv_svg_text(reader->document, element) : "";
        if (read_quantity(text, piece)) {
            return reader->has_fold || !mentions_fold(text) ||
                   sv_drawing_warn(drawing, "fold_ignored",
                                   "the part \"%s\" is cut on the fold, but has no cut-on-fold "
                                   "arrow, so it was not unfolded",
                                   reader->part->name);
        }
    }
    return true;
}

static bool add_annotations(const part_reader *reader, const sv_polyline *seam,
                            sv_drawn_piece *piece) {
    piece->has_fold = reader->has_fold;
    piece->fold[0] = reader->fold[0];
    piece->fold[1] = reader->fold[1];
    piece->grain = reader->grain;
    if (reader->has_fold && piece->grain.x == 0 && piece->grain.y == 0) {
        piece->grain =
            (sv_vec2){reader->fold[0].x - reader->fold[1].x, reader->fold[0].y - reader->fold[1].y};
    }
    const sv_vec2 *notches = reader->part->notches.items;
    for (size_t i = 0; i < reader->part->notches.count; i++) {
        if (sv_ring_nearest(&seam->points, notches[i]).distance <= NOTCH_REACH &&
            !array_push(&piece->notches, &notches[i], sizeof *notches)) {
            return false;
        }
    }
    return true;
}

/* Guides such as a chest line, and darts or pockets that have a path of their own. */
static bool add_inner_lines(sv_array *lines, const sv_polyline *seam, sv_drawn_piece *piece) {
    for (size_t i = 0; i < lines->count; i++) {
        sv_polyline *line = (sv_polyline *)lines->items + i;
        if (line == seam || line->points.count < 2) {
            continue;
        }
        if ((line->is_closed && !sv_ring_add_point(&line->points, first_point(line))) ||
            !array_push(&piece->lines, &line->points, sizeof line->points)) {
            return false;
        }
        line->points = (sv_array){0};
    }
    return true;
}

static bool add_piece(part_reader *reader, sv_polyline *seam, sv_drawing *drawing) {
    sv_drawn_piece *piece = sv_drawing_add_piece(drawing, reader->part->name);
    if (piece == NULL || !read_title(reader, piece, drawing) ||
        !add_annotations(reader, seam, piece) || !add_inner_lines(&reader->seams, seam, piece) ||
        !add_inner_lines(&reader->marks, seam, piece)) {
        return false;
    }
    if (reader->request->use_cut_line) {
        bool ok = trace_cut_line(reader, seam, &piece->outline);
        sv_remove_small_loops(&piece->outline, LOOP_LENGTH);
        return ok;
    }
    piece->outline = seam->points;
    seam->points = (sv_array){0};
    return true;
}

static sv_status read_part(part_reader *reader, svg_scene *scene, sv_drawing *drawing,
                           sv_error *error) {
    const svg_part *part = reader->part;
    sv_status status = sort_lines(reader, scene, error);
    if (status != SV_OK) {
        return status;
    }
    sv_polyline *seam = largest(&reader->seams);
    if (seam == NULL || sv_ring_area(&seam->points) == 0) {
        bool ok = part->line_count == 0 ||
                  sv_drawing_warn(drawing, "part_left_out",
                                  "the part \"%s\" has no seam line, and was left out", part->name);
        return ok ? SV_OK : sv_fail_out_of_memory(error);
    }
    if (!is_ring(reader, seam)) {
        return sv_svg_fail(error, part->element->line,
                           "the outline of piece \"%s\" is open; join its ends", part->name);
    }
    if (part->notches.count > MAX_NOTCHES) {
        return SV_FAIL(error, SV_TOO_LARGE, "piece \"%s\" has more than %d notches", part->name,
                       MAX_NOTCHES);
    }
    sv_job *job = reader->request->job;
    bool ok = job_advance(job, seam->points.count * (1 + part->notches.count)) &&
              add_piece(reader, seam, drawing);
    return ok ? SV_OK : job_fail(job, error);
}

sv_status sv_svg_add_parts(const sv_drawing_request *request, const svg_document *document,
                           svg_scene *scene, sv_drawing *drawing, sv_error *error) {
    sv_status status = SV_OK;
    size_t lines_in_parts = 0;
    for (size_t i = 0; status == SV_OK && i < scene->parts.count; i++) {
        part_reader reader = {
            .request = request, .document = document, .part = (svg_part *)scene->parts.items + i};
        status = read_part(&reader, scene, drawing, error);
        lines_in_parts += reader.part->line_count;
        sv_polylines_free(&reader.seams);
        sv_polylines_free(&reader.allowances);
        sv_polylines_free(&reader.marks);
    }
    if (status == SV_OK && drawing->pieces.count == 0) {
        return SV_FAIL(error, SV_INVALID_PATTERN, "none of FreeSewing's parts has a seam line");
    }
    if (status == SV_OK && lines_in_parts < scene->lines.count &&
        !sv_drawing_warn(drawing, "lines_left_out",
                         "lines outside FreeSewing's parts were left out: %zu",
                         scene->lines.count - lines_in_parts)) {
        return sv_fail_out_of_memory(error);
    }
    return status;
}
