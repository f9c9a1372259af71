/* Takes a flat garment into the plane for fold_layout.c, and its answer back into space. Panels
 * only move rigidly, because their shape as placed is their rest shape. So a tube that the search
 * has doubled stands edge-on along its fold, as a sleeve lies on top of an arm. */
#include "geometry/drape/placing/fold.h"

#include "geometry/drape/placing/fold_layout.h"
#include "geometry/drape/placing/motion.h"

#include <selvage/placing.h>

/* The most that flat panels stray from their plane, as a share of the layout's diagonal. */
static const double FLATNESS = 1e-4;

/* Between the layers, as a share of the largest panel's diagonal. */
static const double DEPTH = 0.09;

/* A tube's longest stitch spans this share of its width, which a dart's does not. */
static const double LEAST_TUBE_SPAN = 0.6;

enum {
    LINKS_PER_PAIR = 12 /* of panels; the search needs only a sample of the stitches */
};

typedef struct stitch {
    uint32_t panels[2];
    uint32_t points[2];
} stitch;

typedef struct panel_shape {
    sv_vec3 area;      /* the sum of its area vectors */
    sv_vec3 corner;    /* any point of it */
    sv_vec3 longest;   /* of its stitches to itself */
    sv_vec3 across;    /* the sum of the long ones */
    sv_vec3 middles;   /* likewise, of their middles */
    double long_count; /* of those */
    sv_motion motion;
} panel_shape;

typedef struct folding {
    const sv_garment *garment;
    const sv_unwelded *cloth;
    const sv_mesh_data *welded;
    sv_pool pool;
    panel_shape *shapes;
    sv_axes plane;
    stitch *stitches;
    size_t stitch_count;
    sv_flat_layout layout;
    bool is_folded;
} folding;

/* The index of a point that a triangle uses. `corner` counts three to a triangle. */
static uint32_t point_at(const folding *work, size_t corner) {
    return work->cloth->triangles[corner / 3].v[corner % 3];
}

/* Returns the largest panel. */
static uint32_t measure_areas(folding *work) {
    for (uint32_t t = 0; t < work->welded->triangle_count; t++) {
        sv_corners corners = corners_of(work->cloth->points, work->cloth->triangles[t]);
        panel_shape *shape = &work->shapes[work->cloth->panels[work->cloth->triangles[t].v[0]]];
        shape->area = vec3_add(shape->area, area_vector(&corners));
        shape->corner = corners.at[0];
    }
    sv_flat_piece *pieces = work->layout.pieces;
    uint32_t largest = 0;
    for (uint32_t p = 0; p < work->layout.piece_count; p++) {
        pieces[p].area = length_of(work->shapes[p].area) / 2;
        largest = pieces[p].area > pieces[largest].area ? p : largest;
    }
    return largest;
}

/* The y of a panel's mesh, along which its box is likely to be tight. */
static sv_vec3 own_y_of(const folding *work, uint32_t panel, sv_vec3 normal) {
    sv_vec3 y = direction_of(matrix_column(work->garment->panels[panel].transform.matrix, 1));
    y = rejection_of(y, normal);
    return length_of(y) > 0.5 ? direction_of(y) : perpendicular_to(normal);
}

/* False unless all panels lie in the plane of this one. */
static bool find_plane(folding *work, uint32_t panel) {
    sv_vec3 normal = direction_of(work->shapes[panel].area);
    work->plane = axes_from(work->shapes[panel].corner, own_y_of(work, panel, normal), normal);
    sv_box box = {0};
    for (size_t i = 0; i < 3 * (size_t)work->welded->triangle_count; i++) {
        box_include(&box, point_in_axes(&work->plane, work->cloth->points[point_at(work, i)]));
    }
    double size = length_of(vec3_sub(box.max, box.min));
    return length_of(normal) > 0 && isfinite(size) && box.max.z - box.min.z <= FLATNESS * size;
}

static int compare_stitches(const void *first, const void *second) {
    const stitch *a = first;
    const stitch *b = second;
    int order = compare_indices(a->panels[0], b->panels[0]);
    order = order != 0 ? order : compare_indices(a->panels[1], b->panels[1]);
    order = order != 0 ? order : compare_indices(a->points[0], b->points[0]);
    return order != 0 ? order : compare_indices(a->points[1], b->points[1]);
}

/* Ties each point to the previous one of its welded vertex, from either end. */
static bool list_stitches(folding *work) {
    const sv_unwelded *cloth = work->cloth;
    size_t merged = cloth->point_count - work->welded->vertex_count;
    work->stitches = pool_take(&work->pool, 2 * merged, sizeof *work->stitches);
    uint32_t *latest = pool_take(&work->pool, work->welded->vertex_count, sizeof *latest);
    if (work->pool.has_failed) {
        return false;
    }
    for (uint32_t point = 0, next = 0; point < cloth->point_count; point++) {
        uint32_t other = latest[cloth->numbers[point]];
        latest[cloth->numbers[point]] = point;
        if (cloth->numbers[point] == next) {
            next++;
            continue;
        }
        uint32_t a = cloth->panels[point];
        uint32_t b = cloth->panels[other];
        work->stitches[work->stitch_count++] = (stitch){{a, b}, {point, other}};
        work->stitches[work->stitch_count++] = (stitch){{b, a}, {other, point}};
    }
    qsort(work->stitches, work->stitch_count, sizeof *work->stitches, compare_stitches);
    return true;
}

static sv_vec3 span_of(const folding *work, const stitch *stitch) {
    return vec3_sub(work->cloth->points[stitch->points[1]], work->cloth->points[stitch->points[0]]);
}

static void measure_own_stitches(folding *work) {
    const stitch *end = work->stitches + work->stitch_count;
    for (const stitch *s = work->stitches; s < end; s++) {
        panel_shape *shape = &work->shapes[s->panels[0]];
        if (s->panels[0] == s->panels[1] &&
            length_of(span_of(work, s)) > length_of(shape->longest)) {
            shape->longest = span_of(work, s);
        }
    }
    for (const stitch *s = work->stitches; s < end; s++) {
        panel_shape *shape = &work->shapes[s->panels[0]];
        sv_vec3 span = span_of(work, s);
        if (s->panels[0] == s->panels[1] &&
            2 * vec3_dot(span, shape->longest) > vec3_dot(shape->longest, shape->longest)) {
            sv_vec3 middle = moved(work->cloth->points[s->points[0]], span, 0.5);
            shape->across = vec3_add(shape->across, span);
            shape->middles = vec3_add(shape->middles, middle);
            shape->long_count++;
        }
    }
}

/* Gives a panel its own axes, with y along its fold if it is sewn to itself. */
static void choose_axes(folding *work, uint32_t panel) {
    panel_shape *shape = &work->shapes[panel];
    double facing = vec3_dot(shape->area, work->plane.z) < 0 ? -1 : 1;
    sv_vec3 normal = vec3_scale(work->plane.z, facing);
    sv_vec3 along = direction_of(vec3_cross(normal, shape->across));
    shape->motion.from =
        length_of(along) > 0
            ? axes_from(vec3_divide(shape->middles, shape->long_count), along, normal)
            : axes_from(shape->corner, own_y_of(work, panel, normal), normal);
    sv_vec3 origin = point_in_axes(&work->plane, shape->motion.from.origin);
    sv_vec3 y = vector_in_axes(&work->plane, shape->motion.from.y);
    work->layout.pieces[panel].pose =
        (sv_flat_pose){.origin = {origin.x, origin.y}, .turn = {y.y, -y.x}, .facing = facing};
}

static sv_flat_point flat_point_of(const folding *work, uint32_t point) {
    uint32_t panel = work->cloth->panels[point];
    sv_vec3 at = point_in_axes(&work->shapes[panel].motion.from, work->cloth->points[point]);
    return (sv_flat_point){panel, {at.x, at.y}};
}

static void describe_pieces(folding *work, uint32_t largest) {
    sv_flat_piece *pieces = work->layout.pieces;
    measure_own_stitches(work);
    for (uint32_t p = 0; p < work->layout.piece_count; p++) {
        choose_axes(work, p);
    }
    for (size_t i = 0; i < 3 * (size_t)work->welded->triangle_count; i++) {
        sv_flat_point point = flat_point_of(work, point_at(work, i));
        sv_flat_piece *piece = &pieces[point.piece];
        piece->min =
            (sv_vec2){smaller(piece->min.x, point.at.x), smaller(piece->min.y, point.at.y)};
        piece->max = (sv_vec2){larger(piece->max.x, point.at.x), larger(piece->max.y, point.at.y)};
    }
    for (uint32_t p = 0; p < work->layout.piece_count; p++) {
        double width = pieces[p].max.x - pieces[p].min.x;
        pieces[p].is_tube = length_of(work->shapes[p].longest) > LEAST_TUBE_SPAN * width;
    }
    work->layout.size = vec2_distance(pieces[largest].min, pieces[largest].max);
}

/* The end of the run of stitches that join the same two panels as `first`. */
static size_t end_of_pair(const folding *work, size_t first) {
    const stitch *stitches = work->stitches;
    size_t end = first;
    while (end < work->stitch_count && stitches[end].panels[0] == stitches[first].panels[0] &&
           stitches[end].panels[1] == stitches[first].panels[1]) {
        end++;
    }
    return end;
}

static bool sample_links(folding *work) {
    sv_fold_link *links = pool_take(&work->pool, work->stitch_count, sizeof *links);
    work->layout.links = links;
    uint32_t link_count = 0;
    for (size_t first = 0, end = 0; links != NULL && first < work->stitch_count; first = end) {
        end = end_of_pair(work, first);
        size_t samples = end - first < LINKS_PER_PAIR ? end - first : LINKS_PER_PAIR;
        const uint32_t *panels = work->stitches[first].panels;
        sv_flat_piece *piece = &work->layout.pieces[panels[0]];
        for (size_t i = 0; i < samples && panels[0] != panels[1]; i++) {
            const stitch *s = &work->stitches[first + (2 * i + 1) * (end - first) / (2 * samples)];
            piece->first_link = link_count - piece->link_count++;
            links[link_count++] = (sv_fold_link){flat_point_of(work, s->points[0]),
                                                 flat_point_of(work, s->points[1])};
        }
    }
    return links != NULL;
}

static sv_axes axes_of_pose(const folding *work, const sv_flat_pose *pose) {
    double depth = DEPTH * work->layout.size;
    sv_vec3 origin = {pose->origin.x, pose->origin.y, pose->facing > 0 ? 0 : -depth};
    sv_vec3 y = {-pose->turn.y, pose->turn.x, 0};
    sv_vec3 front = {0, 0, pose->facing};
    if (pose->is_doubled) {
        origin.z = -depth / 2;
        front = vec3_scale((sv_vec3){pose->turn.x, pose->turn.y, 0}, -pose->facing);
    }
    return axes_from(point_from_axes(&work->plane, origin), vector_from_axes(&work->plane, y),
                     vector_from_axes(&work->plane, front));
}

static bool find_motions(folding *work, sv_job *job) {
    uint32_t count = work->garment->panel_count;
    work->layout.piece_count = count;
    if (count < 2) {
        return true;
    }
    work->shapes = pool_take(&work->pool, count, sizeof *work->shapes);
    work->layout.pieces = pool_take(&work->pool, count, sizeof *work->layout.pieces);
    if (work->pool.has_failed) {
        return false;
    }
    uint32_t largest = measure_areas(work);
    if (!find_plane(work, largest)) {
        return true;
    }
    if (!list_stitches(work)) {
        return false;
    }
    describe_pieces(work, largest);
    work->is_folded = sample_links(work) && sv_flat_layout_fold(&work->layout, &work->pool, job);
    for (uint32_t p = 0; work->is_folded && p < count; p++) {
        work->shapes[p].motion.to = axes_of_pose(work, &work->layout.pieces[p].pose);
    }
    return work->is_folded;
}

/* NULL for a panel that stays where it is. */
static const sv_motion *motion_of(const folding *work, uint32_t panel) {
    if (!work->is_folded) {
        return NULL;
    }
    const sv_flat_piece *piece = &work->layout.pieces[panel];
    return piece->is_moved || piece->pose.facing < 0 ? &work->shapes[panel].motion : NULL;
}

bool sv_fold_unwelded(sv_unwelded *unwelded, const sv_mesh_data *welded,
                      const sv_garment *garment) {
    folding work = {.cloth = unwelded, .welded = welded, .garment = garment};
    bool has_run = find_motions(&work, NULL);
    for (uint32_t point = 0; point < unwelded->point_count; point++) {
        const sv_motion *motion = motion_of(&work, unwelded->panels[point]);
        if (motion != NULL) {
            unwelded->points[point] = motion_of_point(motion, unwelded->points[point]);
        }
    }
    pool_free(&work.pool);
    return has_run;
}

sv_status sv_fold_garment(const sv_garment *garment, const sv_seam_options *seam_options,
                          sv_job *job, sv_transform *transforms, bool *folded, sv_error *error) {
    sv_sewn sewn;
    sv_unwelded unwelded = {0};
    folding work = {.cloth = &unwelded, .welded = &sewn.data, .garment = garment};
    sv_status status =
        sv_sew_with_unwelded(garment, NULL, seam_options, job, &sewn, &unwelded, error);
    if (status == SV_OK && !find_motions(&work, job)) {
        status = job_fail(job, error);
    }
    for (uint32_t p = 0; status == SV_OK && p < garment->panel_count; p++) {
        const sv_motion *motion = motion_of(&work, p);
        transforms[p] = garment->panels[p].transform;
        if (motion != NULL) {
            status = motion_after(motion, &garment->panels[p].transform, &transforms[p], error);
        }
    }
    *folded = work.is_folded;
    pool_free(&work.pool);
    sv_unwelded_free(&unwelded);
    sv_sewn_free(&sewn);
    return status;
}
