/* An outline is kept as its sides. Meshing divides each side, and hands the rings to delaunay.h. */
#include "geometry/base/arrays.h"
#include "geometry/base/job.h"
#include "geometry/base/vector2.h"
#include "geometry/outline/delaunay.h"
#include "geometry/outline/resample.h"

#include <selvage/outline.h>

static const double MAX_COORDINATE = 1e30;
static const double AREA_TOLERANCE = 0.004;
static const double MIN_ANGLE = 25;
static const double EQUILATERAL_AREA = 0.4330127018922193;

typedef struct outline_side {
    uint32_t point; /* the kept point at which it starts */
    uint32_t ring;
    size_t first_station, station_count;
    uint32_t fixed_edges; /* 0 when the side's shape decides */
} outline_side;

struct sv_outline {
    double spacing;
    sv_array sides;    /* of outline_side, by rising point */
    sv_array stations; /* of sv_station */
    uint32_t point_count, ring_count;
    double area, perimeter;
};

sv_status sv_outline_create(double spacing, sv_outline **outline, sv_error *error) {
    if (!isfinite(spacing) || spacing <= 0) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "the spacing must be a positive number");
    }
    *outline = calloc(1, sizeof **outline);
    if (*outline == NULL) {
        return sv_fail_out_of_memory(error);
    }
    (*outline)->spacing = spacing;
    return SV_OK;
}

void sv_outline_destroy(sv_outline *outline) {
    if (outline != NULL) {
        free(outline->sides.items);
        free(outline->stations.items);
        free(outline);
    }
}

static sv_status check_ring(const sv_vec2 *points, uint32_t count, sv_error *error) {
    if (count < 3) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "a ring needs at least 3 points");
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!(fabs(points[i].x) <= MAX_COORDINATE && fabs(points[i].y) <= MAX_COORDINATE)) {
            return SV_FAIL(error, SV_INVALID_ARGUMENT,
                           "point %u of the ring is not a number within %g of zero", i,
                           MAX_COORDINATE);
        }
        if (vec2_distance(points[i], points[(i + 1) % count]) == 0) {
            return SV_FAIL(error, SV_INVALID_ARGUMENT, "point %u of the ring equals the next", i);
        }
    }
    return SV_OK;
}

static bool add_side(sv_outline *outline, const sv_vec2 *points, const bool *is_kept,
                     uint32_t count, uint32_t start) {
    outline_side side = {.point = outline->point_count + start,
                         .ring = outline->ring_count,
                         .first_station = outline->stations.count};
    sv_station station = {.at = points[start]};
    bool ok = array_push(&outline->stations, &station, sizeof station);
    uint32_t i = start;
    do {
        i = i + 1 < count ? i + 1 : 0;
        station.distance += vec2_distance(station.at, points[i]);
        station.area += vec2_triangle_area(points[start], station.at, points[i]);
        station.at = points[i];
        ok = ok && array_push(&outline->stations, &station, sizeof station);
    } while (ok && i != start && !is_kept[i]);
    side.station_count = outline->stations.count - side.first_station;
    return ok && array_push(&outline->sides, &side, sizeof side);
}

/* Leaves the outline as it was when memory runs out. */
static bool add_sides(sv_outline *outline, const sv_vec2 *points, const bool *is_kept,
                      uint32_t count) {
    size_t side_count = outline->sides.count;
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = !is_kept[i] || add_side(outline, points, is_kept, count, i);
    }
    if (ok && outline->sides.count == side_count) {
        ok = add_side(outline, points, is_kept, count, 0);
    }
    if (!ok) {
        outline->sides.count = side_count;
    }
    return ok;
}

static void count_ring(sv_outline *outline, const sv_vec2 *points, uint32_t count) {
    double area = 0;
    for (uint32_t i = 0; i < count; i++) {
        area += vec2_triangle_area(points[0], points[i], points[(i + 1) % count]);
        outline->perimeter += vec2_distance(points[i], points[(i + 1) % count]);
    }
    outline->area += outline->ring_count == 0 ? fabs(area) : -fabs(area);
    outline->point_count += count;
    outline->ring_count++;
}

sv_status sv_outline_add_ring(sv_outline *outline, const sv_vec2 *points, const bool *is_kept,
                              uint32_t count, sv_error *error) {
    if (count > SV_MAX_VERTICES - outline->point_count) {
        return SV_FAIL(error, SV_TOO_LARGE, "an outline can have %u points", SV_MAX_VERTICES);
    }
    sv_status status = check_ring(points, count, error);
    if (status != SV_OK) {
        return status;
    }
    bool *is_corner = NULL;
    if (is_kept == NULL) {
        is_corner = array_of_zeros(count, sizeof *is_corner);
        if (is_corner == NULL) {
            return sv_fail_out_of_memory(error);
        }
        sv_outline_find_corners(points, count, is_corner);
    }
    bool ok = add_sides(outline, points, is_kept != NULL ? is_kept : is_corner, count);
    free(is_corner);
    if (!ok) {
        return sv_fail_out_of_memory(error);
    }
    count_ring(outline, points, count);
    return SV_OK;
}

static int compare_with_side(const void *point, const void *side) {
    return compare_indices(*(const uint32_t *)point, ((const outline_side *)side)->point);
}

static outline_side *side_from(const sv_outline *outline, uint32_t point) {
    if (outline->sides.count == 0) {
        return NULL;
    }
    return bsearch(&point, outline->sides.items, outline->sides.count, sizeof(outline_side),
                   compare_with_side);
}

static sv_side shape_of(const sv_outline *outline, const outline_side *side) {
    return (sv_side){
        .stations = (const sv_station *)outline->stations.items + side->first_station,
        .count = side->station_count,
        .spacing = outline->spacing,
        .mean_deviation =
            outline->area > 0 ? AREA_TOLERANCE * outline->area / outline->perimeter : INFINITY,
    };
}

double sv_outline_side_length(const sv_outline *outline, uint32_t point) {
    const outline_side *side = side_from(outline, point);
    return side != NULL ? shape_of(outline, side).stations[side->station_count - 1].distance : 0;
}

uint32_t sv_outline_side_edges(const sv_outline *outline, uint32_t point) {
    const outline_side *side = side_from(outline, point);
    if (side == NULL) {
        return 0;
    }
    sv_side shape = shape_of(outline, side);
    return sv_side_even_edges(&shape);
}

void sv_outline_set_side_edges(sv_outline *outline, uint32_t point, uint32_t count) {
    outline_side *side = side_from(outline, point);
    if (side != NULL) {
        side->fixed_edges = count;
    }
}

double sv_outline_estimate_triangles(const sv_outline *outline) {
    const outline_side *sides = outline->sides.items;
    double edges = 0;
    for (size_t i = 0; i < outline->sides.count; i++) {
        double length = shape_of(outline, &sides[i]).stations[sides[i].station_count - 1].distance;
        edges += sides[i].fixed_edges > 0 ? sides[i].fixed_edges
                                          : fmax(floor(length / outline->spacing), 1);
    }
    double by_area = outline->area / EQUILATERAL_AREA / outline->spacing / outline->spacing;
    return fmax(floor(by_area), fmax(edges - 2, 0));
}

typedef struct meshing {
    const sv_outline *outline;
    bool is_exact;       /* every point of the outline becomes a vertex */
    sv_array points;     /* of sv_vec2 */
    uint32_t *ring_ends; /* in `points` */
    uint32_t *vertices;  /* the caller's; may be NULL */
    uint32_t max_triangles;
    sv_job *job;
} meshing;

static bool divide_side(meshing *work, const outline_side *side) {
    sv_side shape = shape_of(work->outline, side);
    if (work->is_exact && (side->fixed_edges == 0 || shape.count > 2)) {
        return sv_side_divide_exactly(&shape, &work->points);
    }
    if (side->fixed_edges > 0) {
        return sv_side_divide_evenly(&shape, side->fixed_edges, &work->points);
    }
    return sv_side_divide_by_shape(&shape, &work->points);
}

static sv_status divide_and_mesh(meshing *work, sv_mesh_data *data, sv_error *error) {
    const sv_outline *outline = work->outline;
    sv_region region = {.ring_ends = work->ring_ends,
                        .ring_count = outline->ring_count,
                        .spacing = outline->spacing,
                        .min_angle = MIN_ANGLE,
                        .max_triangles = work->max_triangles};
    work->points.count = 0;
    for (size_t i = 0; i < outline->sides.count; i++) {
        const outline_side *side = (const outline_side *)outline->sides.items + i;
        size_t start = work->points.count;
        if (!divide_side(work, side) || !job_advance(work->job, work->points.count - start)) {
            return job_fail(work->job, error);
        }
        if (work->vertices != NULL) {
            work->vertices[side->point] = (uint32_t)start;
        }
        work->ring_ends[side->ring] = (uint32_t)work->points.count;
        region.keeps_boundary |= side->fixed_edges > 0;
    }
    region.points = work->points.items;
    return sv_region_mesh(&region, work->job, data, error);
}

/* Chords can cross where two curves run close together. Only the rings as given show whether the
 * outline is at fault. */
static sv_status mesh_with_fallback(meshing *work, sv_mesh_data *data, sv_error *error) {
    sv_error fault;
    sv_status status = divide_and_mesh(work, data, &fault);
    if (status == SV_INVALID_PATTERN) {
        work->is_exact = true;
        status = divide_and_mesh(work, data, &fault);
    }
    if (status != SV_OK && error != NULL) {
        *error = fault;
    }
    return status;
}

sv_status sv_outline_mesh(const sv_outline *outline, uint32_t max_triangles, sv_job *job,
                          sv_mesh_data *data, uint32_t *vertices, sv_error *error) {
    if (outline->ring_count == 0) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "the outline has no ring");
    }
    max_triangles = lower_of(max_triangles, SV_MAX_TRIANGLES);
    double estimate = sv_outline_estimate_triangles(outline);
    if (estimate > max_triangles) {
        return SV_FAIL(error, SV_TOO_LARGE,
                       "the outline needs about %.3g triangles, and the limit is %u; give a "
                       "larger spacing",
                       estimate, max_triangles);
    }
    for (uint32_t i = 0; vertices != NULL && i < outline->point_count; i++) {
        vertices[i] = SV_NONE;
    }
    meshing work = {.outline = outline,
                    .ring_ends = array_of_zeros(outline->ring_count, sizeof(uint32_t)),
                    .vertices = vertices,
                    .max_triangles = max_triangles,
                    .job = job};
    job_start(job);
    bool ok = work.ring_ends != NULL &&
              job_begin_stage(job, SV_PHASE_TOPOLOGY, 1,
                              SV_MESHING_STEPS_PER_TRIANGLE * (uint64_t)estimate);
    sv_status status = ok ? mesh_with_fallback(&work, data, error) : job_fail(job, error);
    free(work.points.items);
    free(work.ring_ends);
    return status;
}
