/* From drawn pieces to meshes with their marks. */
#include "formats/patterns/assembly.h"
#include "formats/text/ascii.h"
#include "formats/text/encoding.h"
#include "geometry/base/arrays.h"
#include "geometry/base/job.h"
#include "geometry/base/vector2.h"

static sv_quote name_of(const sv_assembly *assembly, uint32_t piece) {
    const char *name = assembly_drawn_piece(assembly, piece)->name;
    return sv_quote_of(span_of(name));
}

sv_status sv_assembly_blame(const sv_assembly *assembly, uint32_t piece, sv_status status) {
    if (status == SV_OK || status == SV_OUT_OF_MEMORY || status == SV_CANCELLED) {
        return status;
    }
    sv_error cause = *assembly->error;
    status = status == SV_TOO_LARGE ? SV_TOO_LARGE : SV_INVALID_PATTERN;
    return SV_FAIL(assembly->error, status, "piece \"%s\": %.280s", name_of(assembly, piece).text,
                   cause.message);
}

static sv_status add_ring(sv_draft *draft, const sv_array *ring, sv_error *error) {
    const sv_shape_point *points = ring->items;
    sv_vec2 *positions = array_of_zeros(ring->count, sizeof *positions);
    bool *is_kept = array_of_zeros(ring->count, sizeof *is_kept);
    bool ok = positions != NULL && is_kept != NULL;
    for (size_t i = 0; ok && i < ring->count; i++) {
        positions[i] = points[i].at;
        is_kept[i] = points[i].is_kept || points[i].is_corner || points[i].is_notch;
    }
    uint32_t count = (uint32_t)ring->count;
    sv_status status = ok ? sv_outline_add_ring(draft->outline, positions, is_kept, count, error)
                          : sv_fail_out_of_memory(error);
    draft->point_count += count;
    free(positions);
    free(is_kept);
    return status;
}

static bool warn_of_shape(sv_assembly *assembly, uint32_t index) {
    const sv_shape *shape = &assembly->drafts[index].shape;
    sv_drawing *drawing = &assembly->pattern->drawing;
    sv_quote name = name_of(assembly, index);
    if (shape->ignored_fold &&
        !sv_drawing_warn(drawing, "fold_ignored",
                         "piece \"%s\" is not unfolded, because its fold is not one of its sides",
                         name.text)) {
        return false;
    }
    return shape->stray_notches == 0 ||
           sv_drawing_warn(drawing, "notches_ignored",
                           "piece \"%s\" has notches that are too far from its outline to be "
                           "placed: %zu",
                           name.text, shape->stray_notches);
}

static sv_status draft_piece(sv_assembly *assembly, uint32_t index) {
    sv_draft *draft = &assembly->drafts[index];
    sv_error *error = assembly->error;
    sv_shape_request request = {.scale = assembly->scale,
                                .millimetre = 0.001 / assembly->metres,
                                .is_stitched = draft->is_stitched,
                                .job = assembly->job};
    sv_status status =
        sv_shape_make(assembly_drawn_piece(assembly, index), &request, &draft->shape, error);
    if (status == SV_OK) {
        status = sv_outline_create(assembly->spacing, &draft->outline, error);
    }
    for (size_t i = 0; status == SV_OK && i < draft->shape.rings.count; i++) {
        status = add_ring(draft, (const sv_array *)draft->shape.rings.items + i, error);
    }
    if (status == SV_OK &&
        !(warn_of_shape(assembly, index) && job_advance(assembly->job, draft->point_count))) {
        status = job_fail(assembly->job, error);
    }
    return sv_assembly_blame(assembly, index, status);
}

sv_status sv_assembly_draft_pieces(sv_assembly *assembly) {
    const sv_array *stitches = &assembly->pattern->drawing.stitches;
    for (size_t i = 0; i < stitches->count; i++) {
        const sv_drawn_stitch *stitch = (const sv_drawn_stitch *)stitches->items + i;
        assembly->drafts[stitch->a.piece].is_stitched = true;
        assembly->drafts[stitch->b.piece].is_stitched = true;
    }
    sv_status status = SV_OK;
    for (uint32_t i = 0; status == SV_OK && i < assembly->pattern->piece_count; i++) {
        status = draft_piece(assembly, i);
    }
    return status;
}

/* Where an outline runs back along itself with no cloth between, its points are in no triangle. */
static sv_status check_kept_vertices(const sv_draft *draft, const sv_mesh_data *data,
                                     sv_error *error) {
    bool *is_used = array_of_zeros(data->vertex_count, sizeof *is_used);
    if (is_used == NULL) {
        return sv_fail_out_of_memory(error);
    }
    for (size_t i = 0; i < 3 * (size_t)data->triangle_count; i++) {
        is_used[data->triangles[i / 3].v[i % 3]] = true;
    }
    bool are_all_used = true;
    for (uint32_t i = 0; i < draft->point_count; i++) {
        are_all_used &= draft->vertices[i] == SV_NONE || is_used[draft->vertices[i]];
    }
    free(is_used);
    return are_all_used
               ? SV_OK
               : SV_FAIL(error, SV_INVALID_PATTERN,
                         "the outline runs along itself, so that a part of the piece has no width");
}

static bool copy_outline_marks(const sv_draft *draft, sv_piece *piece) {
    const uint32_t *vertex = draft->vertices;
    bool ok = true;
    for (size_t i = 0; i < draft->shape.rings.count; i++) {
        const sv_array *ring = (const sv_array *)draft->shape.rings.items + i;
        const sv_shape_point *points = ring->items;
        for (size_t k = 0; ok && k < ring->count; k++, vertex++) {
            ok = (!points[k].is_corner || array_push(&piece->corners, vertex, sizeof *vertex)) &&
                 (!points[k].is_notch || array_push(&piece->notches, vertex, sizeof *vertex));
        }
    }
    return ok;
}

static bool copy_lines(const sv_shape *shape, sv_piece *piece) {
    for (size_t i = 0; i < shape->lines.count; i++) {
        const sv_array *line = (const sv_array *)shape->lines.items + i;
        sv_array *copy = sv_shape_add_ring(&piece->lines);
        if (copy == NULL || !array_reserve(copy, line->count, sizeof(sv_vec3))) {
            return false;
        }
        for (; copy->count < line->count; copy->count++) {
            sv_vec2 at = ((const sv_shape_point *)line->items)[copy->count].at;
            ((sv_vec3 *)copy->items)[copy->count] = (sv_vec3){at.x, at.y, 0};
        }
    }
    return true;
}

static sv_vec2 unit_grain(sv_vec2 grain) {
    double length = hypot(grain.x, grain.y);
    return isnormal(length) ? (sv_vec2){grain.x / length, grain.y / length} : (sv_vec2){0, 1};
}

static bool add_uvs(sv_mesh_data *data, double metres) {
    data->uvs = array_of_zeros(data->vertex_count, sizeof *data->uvs);
    if (data->uvs == NULL) {
        return false;
    }
    data->uv_count = data->vertex_count;
    for (uint32_t i = 0; i < data->vertex_count; i++) {
        data->uvs[i] = (sv_vec2){data->vertices[i].x * metres, data->vertices[i].y * metres};
    }
    return true;
}

static void reverse_triangles(sv_mesh_data *data) {
    for (uint32_t i = 0; i < data->triangle_count; i++) {
        sv_triangle triangle = data->triangles[i];
        data->triangles[i] = (sv_triangle){{triangle.v[0], triangle.v[2], triangle.v[1]}};
    }
}

/* Each public call starts its job anew, so these calls get a job of their own, which reports a part
 * of the pattern's stage. */
typedef struct job_part {
    sv_job *whole;
    double start, share;
} job_part;

static bool report_part(void *context, sv_phase phase, double fraction) {
    (void)phase;
    const job_part *part = context;
    return job_report(part->whole, part->start + fraction * part->share);
}

static sv_status mesh_piece(sv_assembly *assembly, uint32_t index, uint32_t max_triangles,
                            job_part part) {
    sv_draft *draft = &assembly->drafts[index];
    sv_piece *piece = &assembly->pattern->pieces[index];
    draft->vertices = array_of_none(draft->point_count);
    if (draft->vertices == NULL) {
        return sv_fail_out_of_memory(assembly->error);
    }
    part.share /= 2;
    sv_job job = {.callback = report_part, .context = &part};
    sv_mesh_data data;
    sv_status status = sv_outline_mesh(draft->outline, max_triangles, &job, &data, draft->vertices,
                                       assembly->error);
    if (status != SV_OK) {
        return status;
    }
    bool ok = add_uvs(&data, assembly->metres) && copy_outline_marks(draft, piece) &&
              copy_lines(&draft->shape, piece);
    status = ok ? check_kept_vertices(draft, &data, assembly->error)
                : sv_fail_out_of_memory(assembly->error);
    if (status != SV_OK) {
        sv_mesh_data_free(&data);
        return status;
    }
    if (draft->shape.is_clockwise) {
        reverse_triangles(&data);
    }
    piece->grain = unit_grain(assembly_drawn_piece(assembly, index)->grain);
    part.start += part.share;
    sv_mesh_options options = {.weld.mode = SV_WELD_NONE};
    return sv_mesh_adopt_with_job(&data, &options, &job, &piece->mesh, assembly->error);
}

static sv_status refuse_triangles(const sv_assembly *assembly, double estimate) {
    return SV_FAIL(assembly->error, SV_TOO_LARGE,
                   "at a spacing of %g the pieces need at least %.3g triangles, and the limit is "
                   "%u; give a larger spacing, or check the unit",
                   assembly->spacing, estimate, assembly->max_triangles);
}

sv_status sv_assembly_mesh_pieces(sv_assembly *assembly) {
    sv_pattern *pattern = assembly->pattern;
    double total = 0;
    for (uint32_t i = 0; i < pattern->piece_count; i++) {
        total += sv_outline_estimate_triangles(assembly->drafts[i].outline);
    }
    if (total > assembly->max_triangles) {
        return refuse_triangles(assembly, total);
    }
    if (!job_begin_stage(assembly->job, SV_PHASE_TOPOLOGY, 1, UINT32_MAX)) {
        return job_fail(assembly->job, assembly->error);
    }
    uint32_t remaining = assembly->max_triangles;
    job_part part = {.whole = assembly->job};
    for (uint32_t i = 0; i < pattern->piece_count; i++) {
        part.start += part.share;
        part.share = sv_outline_estimate_triangles(assembly->drafts[i].outline) / total;
        sv_status status = mesh_piece(assembly, i, remaining, part);
        if (status == SV_TOO_LARGE) {
            return refuse_triangles(assembly, assembly->max_triangles + 1.0);
        }
        if (status != SV_OK) {
            return sv_assembly_blame(assembly, i, status);
        }
        remaining -= sv_mesh_get_data(pattern->pieces[i].mesh)->triangle_count;
    }
    return SV_OK;
}
