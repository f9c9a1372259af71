/* Setting a panel before a spot of the body, and moving it outward until it is clear. */
#include "geometry/base/arrays.h"
#include "geometry/base/fail.h"
#include "geometry/base/growing_array.h"
#include "geometry/drape/placing/body_spot.h"
#include "geometry/drape/placing/panel_front.h"

#include <selvage/placing.h>

/* A share of the body's diagonal, which is about 2 cm on an adult. */
static const double DEFAULT_GAP = 0.01;

static const double RADIANS_PER_DEGREE = 0.017453292519943295;

enum {
    SERIES_TERMS = 24,
    MOST_CLIPPED_CORNERS = 16, /* seven, and room for those that rounding can add */
};

struct sv_placing_options {
    sv_vec3 grain;
    sv_vec3 up; /* zero to go by the body's shape */
    double gap; /* negative for the default */
    double turn;
    double girth; /* zero unless the panel is a tube */
};

static const sv_placing_options DEFAULTS = {.grain = {0, 1, 0}, .gap = -1};

sv_status sv_placing_options_create(sv_placing_options **options, sv_error *error) {
    *options = malloc(sizeof **options);
    if (*options == NULL) {
        return sv_fail_out_of_memory(error);
    }
    **options = DEFAULTS;
    return SV_OK;
}

void sv_placing_options_destroy(sv_placing_options *options) {
    free(options);
}

sv_status sv_placing_options_set_grain(sv_placing_options *options, sv_vec2 grain,
                                       sv_error *error) {
    if (!vec3_normalize((sv_vec3){grain.x, grain.y, 0}, &options->grain)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "the grain must be finite, and not zero");
    }
    return SV_OK;
}

sv_status sv_placing_options_set_gap(sv_placing_options *options, double gap, sv_error *error) {
    if (!(gap >= 0 && isfinite(gap))) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "the gap must be finite, and not negative");
    }
    options->gap = gap;
    return SV_OK;
}

sv_status sv_placing_options_set_turn(sv_placing_options *options, double degrees,
                                      sv_error *error) {
    if (!(fabs(degrees) <= SV_MAX_PLACING_TURN)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "the turn must be from %g to %g degrees",
                       -SV_MAX_PLACING_TURN, SV_MAX_PLACING_TURN);
    }
    options->turn = degrees;
    return SV_OK;
}

sv_status sv_placing_options_set_up(sv_placing_options *options, sv_vec3 up, sv_error *error) {
    if (!vec3_normalize(up, &options->up)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "up must be finite, and not zero");
    }
    return SV_OK;
}

sv_status sv_placing_options_set_tube(sv_placing_options *options, double girth, sv_error *error) {
    if (!(girth >= 0 && isfinite(girth))) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "the girth must be finite, and not negative");
    }
    options->girth = girth;
    return SV_OK;
}

/* Turns the axes about z. It sums the series for sine and cosine, since libm's last digits vary. */
static sv_axes turned_axes(sv_axes axes, double degrees) {
    int quarters = (int)(degrees / 90);
    double angle = (degrees - 90 * quarters) * RADIANS_PER_DEGREE;
    sv_vec3 term = {0, 1, 0};
    for (int i = 0; i < (quarters + 4) % 4; i++) {
        term = (sv_vec3){-term.y, term.x, 0};
    }
    sv_vec3 y = {0};
    for (int i = 1; i <= SERIES_TERMS; i++) {
        y = vec3_add(y, term);
        term = vec3_scale((sv_vec3){-term.y, term.x, 0}, angle / i);
    }
    return axes_from(axes.origin, vector_from_axes(&axes, y), axes.z);
}

/* Axes at the middle of the back of the panel's box, with y along its grain. Returns the box's
 * size. */
static sv_vec3 measure_panel(const sv_panel *panel, sv_vec3 front, sv_vec3 grain, sv_axes *axes) {
    grain = rejection_of(direction_of(matrix_times_vector(panel->transform.matrix, grain)), front);
    if (length_of(grain) < LEAST_FLATNESS) {
        /* A mesh that stands along z has its y through the cloth. */
        grain = rejection_of(direction_of(matrix_column(panel->transform.matrix, 2)), front);
    }
    grain = length_of(grain) < LEAST_FLATNESS ? perpendicular_to(front) : direction_of(grain);
    *axes = axes_from(world_corners(panel, 0).at[0], grain, front);
    sv_box box = {0};
    for (uint32_t t = 0; t < sv_mesh_get_data(panel->mesh)->triangle_count; t++) {
        sv_corners corners = world_corners(panel, t);
        for (int i = 0; i < 3; i++) {
            box_include(&box, point_in_axes(axes, corners.at[i]));
        }
    }
    sv_vec3 middle = vec3_lerp(box.min, box.max, 0.5);
    axes->origin = point_from_axes(axes, (sv_vec3){middle.x, middle.y, box.min.z});
    return vec3_sub(box.max, box.min);
}

typedef struct polygon {
    sv_vec3 at[MOST_CLIPPED_CORNERS];
    int count;
} polygon;

/* Keeps what lies no further than `limit` in a direction. */
static void clip(polygon *shape, sv_vec3 direction, double limit) {
    sv_vec3 kept[MOST_CLIPPED_CORNERS];
    int count = 0;
    for (int i = 0; i < shape->count; i++) {
        sv_vec3 from = shape->at[i];
        sv_vec3 to = shape->at[(i + 1) % shape->count];
        double before = vec3_dot(from, direction) - limit;
        double after = vec3_dot(to, direction) - limit;
        if (before <= 0) {
            kept[count++] = from;
        }
        if ((before <= 0) != (after <= 0)) {
            kept[count++] = vec3_lerp(from, to, before / (before - after));
        }
    }
    memcpy(shape->at, kept, (size_t)count * sizeof *kept);
    shape->count = count;
}

/* The distances from the spot at which a triangle of the body is in the panel's way. */
typedef struct obstacle {
    double near, far;
} obstacle;

static obstacle obstacle_of(const sv_corners *corners, const sv_axes *axes, sv_vec3 size,
                            double gap) {
    polygon shape = {.count = 3};
    for (int i = 0; i < 3; i++) {
        shape.at[i] = point_in_axes(axes, corners->at[i]);
    }
    for (int side = -1; side <= 1; side += 2) {
        clip(&shape, (sv_vec3){side, 0, 0}, size.x / 2 + gap);
        clip(&shape, (sv_vec3){0, side, 0}, size.y / 2 + gap);
    }
    obstacle found = {INFINITY, -INFINITY};
    for (int i = 0; i < shape.count; i++) {
        found.near = smaller(found.near, shape.at[i].z - size.z - gap);
        found.far = larger(found.far, shape.at[i].z + gap);
    }
    return found;
}

static int compare_obstacles(const void *first, const void *second) {
    return compare_numbers(((const obstacle *)first)->near, ((const obstacle *)second)->near);
}

/* Moves the axes outward to the first place where the panel's box is clear. That may be between two
 * parts of the body. False when memory runs out. */
static bool move_clear(const sv_panel *body, sv_vec3 size, double gap, sv_axes *axes) {
    sv_array found = {0};
    for (uint32_t t = 0; t < sv_mesh_get_data(body->mesh)->triangle_count; t++) {
        sv_corners corners = world_corners(body, t);
        obstacle next = obstacle_of(&corners, axes, size, gap);
        if (next.far > gap && !array_push(&found, &next, sizeof next)) {
            free(found.items);
            return false;
        }
    }
    obstacle *obstacles = found.items;
    if (found.count > 0) {
        qsort(obstacles, found.count, sizeof *obstacles, compare_obstacles);
    }
    double distance = gap;
    for (size_t i = 0; i < found.count && obstacles[i].near <= distance; i++) {
        distance = larger(distance, obstacles[i].far);
    }
    axes->origin = moved(axes->origin, axes->z, distance);
    free(obstacles);
    return true;
}

sv_status sv_place_on_body(const sv_panel *panel, const sv_panel *body, sv_vec3 point,
                           const sv_placing_options *options, sv_transform *transform,
                           sv_error *error) {
    options = options != NULL ? options : &DEFAULTS;
    sv_vec3 front = front_of(panel);
    if (!(length_of(front) > 0)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "the panel faces no one way, as a tube or a two-sided mesh does not, so "
                       "place it with a transform");
    }
    sv_body_spot spot;
    if (!sv_body_spot_find(body, point, options->up, options->girth, &spot)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "the body has no surface within reach of the point");
    }
    sv_motion motion = {.to = turned_axes(spot.axes, options->turn)};
    sv_vec3 size = measure_panel(panel, front, options->grain, &motion.from);
    double gap = options->gap >= 0 ? options->gap : DEFAULT_GAP * spot.body_size;
    if (!move_clear(body, size, gap, &motion.to)) {
        return sv_fail_out_of_memory(error);
    }
    return motion_after(&motion, &panel->transform, transform, error);
}
