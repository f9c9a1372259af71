/* A drawing's stitches as seams. Both sides get the same number of equal edges, so that their
 * vertices meet, and welding them leaves no slivers. */
#include "formats/patterns/assembly.h"
#include "geometry/base/arrays.h"
#include "geometry/base/job.h"

/* Gathered more than this, the shorter side would get edges that are too short. */
static const double MAX_MATCHED_RATIO = 5;

typedef struct drafted_side {
    sv_draft *draft;
    uint32_t from, to; /* points of the draft's outline; equal when the side has no length */
} drafted_side;

static drafted_side find_side(const sv_assembly *assembly, sv_drawn_side side) {
    sv_draft *draft = &assembly->drafts[side.piece];
    return (drafted_side){draft, sv_shape_find_drawn(&draft->shape, side.from),
                          sv_shape_find_drawn(&draft->shape, side.to)};
}

static void match_sides(drafted_side a, drafted_side b) {
    double ratio = sv_outline_side_length(a.draft->outline, a.from) /
                   sv_outline_side_length(b.draft->outline, b.from);
    if (ratio <= MAX_MATCHED_RATIO && ratio >= 1 / MAX_MATCHED_RATIO) {
        uint32_t count = higher_of(sv_outline_side_edges(a.draft->outline, a.from),
                                   sv_outline_side_edges(b.draft->outline, b.from));
        sv_outline_set_side_edges(a.draft->outline, a.from, count);
        sv_outline_set_side_edges(b.draft->outline, b.from, count);
    }
}

sv_status sv_assembly_match_stitches(sv_assembly *assembly) {
    sv_drawing *drawing = &assembly->pattern->drawing;
    sv_drawn_stitch *stitches = drawing->stitches.items;
    size_t count = 0;
    for (size_t i = 0; i < drawing->stitches.count; i++) {
        drafted_side a = find_side(assembly, stitches[i].a);
        drafted_side b = find_side(assembly, stitches[i].b);
        bool ok = job_advance(assembly->job, a.draft->point_count + b.draft->point_count);
        if (a.from != a.to && b.from != b.to) {
            match_sides(a, b);
            stitches[count++] = stitches[i];
        } else {
            ok = ok && sv_drawing_warn(drawing, "stitch_ignored",
                                       "stitch %zu is left out, because one of its edges has no "
                                       "length",
                                       i);
        }
        if (!ok) {
            return job_fail(assembly->job, assembly->error);
        }
    }
    drawing->stitches.count = count;
    return SV_OK;
}

/* A stitched piece's triangles wind as its outline runs, and so its boundary loop does too. */
static sv_status make_list(const sv_assembly *assembly, sv_drawn_side drawn, sv_seam_list *list) {
    drafted_side side = find_side(assembly, drawn);
    const sv_piece *piece = &assembly->pattern->pieces[drawn.piece];
    if (!job_advance(assembly->job, sv_mesh_get_analysis(piece->mesh)->topology.boundary_edges)) {
        return job_fail(assembly->job, assembly->error);
    }
    uint32_t ends[] = {side.draft->vertices[side.from], side.draft->vertices[side.to]};
    list->panel = piece->first_panel;
    sv_status status = sv_edge_list_side_by_corners(piece->mesh, sv_place_at_vertex(ends[0]), ends,
                                                    2, false, &list->run, assembly->error);
    return sv_assembly_blame(assembly, drawn.piece, status);
}

sv_status sv_assembly_make_seams(sv_assembly *assembly) {
    sv_pattern *pattern = assembly->pattern;
    size_t count = pattern->drawing.stitches.count;
    pattern->seams = array_of_zeros(count, sizeof *pattern->seams);
    pattern->seam_lists = array_of_zeros(2 * count, sizeof *pattern->seam_lists);
    if (pattern->seams == NULL || pattern->seam_lists == NULL) {
        return sv_fail_out_of_memory(assembly->error);
    }
    sv_status status = SV_OK;
    for (size_t i = 0; status == SV_OK && i < count; i++) {
        const sv_drawn_stitch *stitch =
            (const sv_drawn_stitch *)pattern->drawing.stitches.items + i;
        sv_seam_list *lists = &pattern->seam_lists[2 * i];
        pattern->seams[pattern->seam_count++] = (sv_seam){
            .a = {&lists[0], 1},
            .b = {&lists[1], 1},
            .flip = stitch->flip,
            .length_tolerance = SV_DEFAULT_LENGTH_TOLERANCE,
        };
        status = make_list(assembly, stitch->a, &lists[0]);
        if (status == SV_OK) {
            status = make_list(assembly, stitch->b, &lists[1]);
        }
    }
    return status;
}
