/* The trunk's directions are those of the whole body, which its area's second moments give. A
 * limb's axis is the direction that the normals round it have least of, and rays from inside the
 * limb sample those. Nothing here relies on the body's winding, or on how its triangles connect. */
#include "geometry/drape/placing/body_spot.h"

#include <selvage/raycast.h>

/* Shares of the body's diagonal. */
static const double SKIN = 1e-4; /* rays start this far from the surface */
static const double SMOOTHING_RADIUS = 0.02;
static const double THICKEST_LIMB = 0.07;
static const double NARROWEST_TRUNK = 0.05; /* from its middle to its side */
static const double WIDEST_SLEEVE = 0.3;    /* round it */
static const double LOWEST_SHOULDER = 0.1;  /* above the body's centre */
static const double SHOULDER_STEP = 0.02;

/* The cosines of the angles within which a panel is set square to the trunk: 35 and 20 degrees. */
static const double FRONT_COSINE = 0.82;
static const double SIDE_COSINE = 0.94;

/* A body has a front only if it spreads this much more sideways than forwards. */
static const double LEAST_OBLONGNESS = 1.1;

/* The sine of the angle from the vertical beyond which a limb's top is its end at the trunk. */
static const double OUTSTRETCHED_SINE = 0.5;

enum {
    LATTICE = 7, /* rays aim at the points of a cube with this many to a side */
    RAY_COUNT = LATTICE * LATTICE * LATTICE,
    CENTRING_ROUNDS = 3,
    SQUARINGS = 24,
    SHOULDER_STEPS = 5,
};

/* A symmetric matrix. */
typedef struct moments {
    sv_vec3 x, y, z;
} moments;

typedef struct figure {
    const sv_panel *body;
    double size;
    sv_axes axes; /* at the centre of its area, with x sideways and y up */
    bool has_front;
} figure;

static void add_moment(moments *sum, sv_vec3 vector, double weight) {
    sum->x = moved(sum->x, vector, weight * vector.x);
    sum->y = moved(sum->y, vector, weight * vector.y);
    sum->z = moved(sum->z, vector, weight * vector.z);
}

static sv_vec3 times(const moments *m, sv_vec3 vector) {
    return (sv_vec3){vec3_dot(m->x, vector), vec3_dot(m->y, vector), vec3_dot(m->z, vector)};
}

static double moment_along(const moments *m, sv_vec3 direction) {
    return vec3_dot(direction, times(m, direction));
}

/* The eigenvector of the least eigenvalue, by repeated squaring. Zero for a zero matrix. */
static sv_vec3 least_direction(moments m) {
    double trace = m.x.x + m.y.y + m.z.z;
    m = (moments){vec3_sub((sv_vec3){trace, 0, 0}, m.x), vec3_sub((sv_vec3){0, trace, 0}, m.y),
                  vec3_sub((sv_vec3){0, 0, trace}, m.z)};
    for (int i = 0; i < SQUARINGS && trace > 0; i++) {
        trace = m.x.x + m.y.y + m.z.z;
        m = (moments){vec3_divide(m.x, trace), vec3_divide(m.y, trace), vec3_divide(m.z, trace)};
        m = (moments){times(&m, m.x), times(&m, m.y), times(&m, m.z)};
    }
    sv_vec3 longest = m.x.x > m.y.y ? m.x : m.y;
    return direction_of(m.z.z > larger(m.x.x, m.y.y) ? m.z : longest);
}

/* Either the vector or its opposite, whichever agrees with `guide`. */
static sv_vec3 aligned(sv_vec3 vector, sv_vec3 guide) {
    return vec3_scale(vector, vec3_dot(vector, guide) < 0 ? -1 : 1);
}

/* The whole body */

/* Sets the figure's size and centre, and gives the second moments of its area about that centre. */
static bool measure_spread(figure *figure, moments *spread) {
    sv_vec3 start = world_corners(figure->body, 0).at[0];
    sv_box box = {0};
    sv_vec3 sum = {0};
    double area = 0;
    for (uint32_t t = 0; t < sv_mesh_get_data(figure->body->mesh)->triangle_count; t++) {
        sv_corners corners = world_corners(figure->body, t);
        double weight = length_of(area_vector(&corners));
        sv_vec3 centre = vec3_sub(centre_of(&corners), start);
        /* These weights integrate a quadratic over a triangle exactly. */
        add_moment(spread, centre, weight * 3 / 4);
        for (int i = 0; i < 3; i++) {
            add_moment(spread, vec3_sub(corners.at[i], start), weight / 12);
            box_include(&box, vec3_sub(corners.at[i], start));
        }
        sum = moved(sum, centre, weight);
        area += weight;
    }
    if (!(area > 0 && isfinite(area))) {
        return false;
    }
    add_moment(spread, sum, -1 / area);
    figure->axes.origin = moved(start, sum, 1 / area);
    figure->size = length_of(vec3_sub(box.max, box.min));
    return true;
}

static void orient_figure(figure *figure, moments spread, sv_vec3 up) {
    if (length_of(up) == 0) {
        up = spread.z.z > spread.y.y ? (sv_vec3){0, 0, 1} : (sv_vec3){0, 1, 0};
    }
    /* The moments of the body's shadow on the floor, with the vertical kept out of the running. */
    moments level = {rejection_of(spread.x, up), rejection_of(spread.y, up),
                     rejection_of(spread.z, up)};
    level = (moments){rejection_of((sv_vec3){level.x.x, level.y.x, level.z.x}, up),
                      rejection_of((sv_vec3){level.x.y, level.y.y, level.z.y}, up),
                      rejection_of((sv_vec3){level.x.z, level.y.z, level.z.z}, up)};
    add_moment(&level, up, 2 * (spread.x.x + spread.y.y + spread.z.z));
    sv_vec3 front = direction_of(rejection_of(least_direction(level), up));
    figure->axes = axes_from(figure->axes.origin, up, front);
    figure->has_front =
        moment_along(&spread, figure->axes.x) > LEAST_OBLONGNESS * moment_along(&spread, front);
}

/* The surface */

static sv_vec3 nearest_on_triangle(sv_vec3 point, const sv_corners *corners) {
    double weights[3];
    if (project_on_triangle(point, corners, weights) && weights[0] >= 0 && weights[1] >= 0 &&
        weights[2] >= 0) {
        sv_vec3 normal = direction_of(area_vector(corners));
        return vec3_add(corners->at[0], rejection_of(vec3_sub(point, corners->at[0]), normal));
    }
    sv_vec3 nearest = corners->at[0];
    for (int i = 0; i < 3; i++) {
        sv_vec3 edge = vec3_sub(corners->at[(i + 1) % 3], corners->at[i]);
        double share = vec3_dot(vec3_sub(point, corners->at[i]), edge) / vec3_dot(edge, edge);
        sv_vec3 on_edge = moved(corners->at[i], edge, clamped(share, 0, 1));
        if (length_of(vec3_sub(on_edge, point)) < length_of(vec3_sub(nearest, point))) {
            nearest = on_edge;
        }
    }
    return nearest;
}

/* Moves the point onto the surface, and returns the normal there, or zero if it is too far. */
static sv_vec3 snap_to_surface(const sv_panel *body, sv_vec3 *point) {
    sv_vec3 target = *point;
    sv_vec3 normal = {0};
    double least = INFINITY;
    for (uint32_t t = 0; t < sv_mesh_get_data(body->mesh)->triangle_count; t++) {
        sv_corners corners = world_corners(body, t);
        if (length_of(area_vector(&corners)) == 0) {
            continue;
        }
        sv_vec3 nearest = nearest_on_triangle(target, &corners);
        double distance = length_of(vec3_sub(nearest, target));
        if (distance < least) {
            least = distance;
            *point = nearest;
            normal = direction_of(area_vector(&corners));
        }
    }
    return normal;
}

/* Zero for the middle of the lattice. */
static sv_vec3 ray_direction(int index) {
    int x = index % LATTICE - LATTICE / 2;
    int y = index / LATTICE % LATTICE - LATTICE / 2;
    int z = index / (LATTICE * LATTICE) - LATTICE / 2;
    return direction_of((sv_vec3){x, y, z});
}

static bool cast(const figure *figure, sv_vec3 origin, sv_vec3 direction, sv_hit *hit) {
    return length_of(direction) > 0 &&
           sv_raycast(figure->body, (sv_ray){origin, direction}, NULL, hit);
}

/* The outside is the side from which more rays escape. */
static sv_vec3 turn_outward(const figure *figure, sv_vec3 point, sv_vec3 normal) {
    int balance = 0;
    for (int i = 0; i < RAY_COUNT; i++) {
        sv_vec3 direction = ray_direction(i);
        double rise = vec3_dot(direction, normal);
        int side = (rise > 0) - (rise < 0);
        sv_hit hit;
        if (!cast(figure, moved(point, normal, side * SKIN * figure->size), direction, &hit)) {
            balance += side;
        }
    }
    return vec3_scale(normal, balance < 0 ? -1 : 1);
}

/* One triangle of a scan, or of a navel, can face anywhere. */
static sv_vec3 smooth_normal(const figure *figure, sv_vec3 point, sv_vec3 normal) {
    double radius = SMOOTHING_RADIUS * figure->size;
    sv_vec3 sum = vec3_scale(normal, SKIN * radius * radius);
    for (uint32_t t = 0; t < sv_mesh_get_data(figure->body->mesh)->triangle_count; t++) {
        sv_corners corners = world_corners(figure->body, t);
        double weight = 1 - length_of(vec3_sub(centre_of(&corners), point)) / radius;
        if (weight > 0) {
            sum = moved(sum, aligned(area_vector(&corners), normal), weight);
        }
    }
    return direction_of(sum);
}

/* Trunk and limbs */

/* From the front to the back, on the line through a point. Negative if the line misses the body. */
static double depth_through(const figure *figure, sv_vec3 point) {
    double depth = 2 * figure->size;
    for (int side = -1; side <= 1; side += 2) {
        sv_vec3 direction = vec3_scale(figure->axes.z, side);
        sv_hit hit;
        if (!cast(figure, moved(point, direction, -figure->size), direction, &hit)) {
            return -1;
        }
        depth -= hit.distance;
    }
    return larger(depth, 0);
}

/* An arm is further from the middle than it is deep, and legs have nothing between them. */
static bool is_in_trunk(const figure *figure, sv_vec3 point) {
    double aside = point_in_axes(&figure->axes, point).x;
    return depth_through(figure, moved(point, figure->axes.x, -aside)) >= 0 &&
           fabs(aside) < larger(depth_through(figure, point), NARROWEST_TRUNK * figure->size);
}

static sv_vec3 square_to_trunk(const figure *figure, sv_vec3 normal) {
    sv_vec3 level = direction_of(rejection_of(normal, figure->axes.y));
    sv_vec3 local = vector_in_axes(&figure->axes, level);
    if (length_of(level) == 0 || (figure->has_front && fabs(local.z) > FRONT_COSINE)) {
        return aligned(figure->axes.z, level);
    }
    return figure->has_front && fabs(local.x) > SIDE_COSINE ? aligned(figure->axes.x, level)
                                                            : level;
}

/* Sums the normals that are seen from `centre`, and moves it nearer to the limb's middle. */
static moments look_around(const figure *figure, sv_vec3 *centre, double radius) {
    moments normals = {0};
    sv_vec3 shift = {0};
    for (int i = 0; i < RAY_COUNT; i++) {
        sv_hit hit;
        if (cast(figure, *centre, ray_direction(i), &hit)) {
            /* Far hits are on other parts of the body. */
            double far = hit.distance * hit.distance / (4 * radius * radius);
            add_moment(&normals, hit.normal, 1 / (1 + far * far * far));
            shift = moved(shift, ray_direction(i), smaller(hit.distance, 2 * radius));
        } else {
            shift = moved(shift, ray_direction(i), radius);
        }
    }
    sv_vec3 axis = least_direction(normals);
    *centre = moved(*centre, rejection_of(shift, axis), 1.0 / RAY_COUNT);
    return normals;
}

/* Also moves `centre` to the limb's middle. */
static sv_vec3 find_limb_axis(const figure *figure, sv_vec3 *centre, double radius) {
    moments normals = {0};
    for (int round = 0; round < CENTRING_ROUNDS; round++) {
        normals = look_around(figure, centre, radius);
    }
    sv_vec3 axis = least_direction(normals);
    sv_vec3 up = figure->axes.y;
    bool is_outstretched = length_of(rejection_of(axis, up)) > OUTSTRETCHED_SINE;
    return aligned(axis,
                   is_outstretched ? rejection_of(vec3_sub(figure->axes.origin, *centre), up) : up);
}

/* A spot of the surface, and what lies under it. */
typedef struct section {
    sv_axes axes;
    bool is_limb;
    sv_vec3 centre; /* of a limb */
    double radius;
} section;

/* False if the body has no surface within reach. */
static bool find_section(const figure *figure, sv_vec3 point, section *found) {
    sv_vec3 normal = snap_to_surface(figure->body, &point);
    if (!(length_of(normal) > 0)) {
        return false;
    }
    normal = smooth_normal(figure, point, turn_outward(figure, point, normal));
    sv_vec3 inward = vec3_scale(normal, -1);
    double thickness = THICKEST_LIMB * figure->size;
    sv_hit hit;
    if (cast(figure, moved(point, inward, SKIN * figure->size), inward, &hit)) {
        thickness = clamped(hit.distance, SMOOTHING_RADIUS * figure->size, thickness);
    }
    *found = (section){.axes = axes_from(point, figure->axes.y, square_to_trunk(figure, normal)),
                       .centre = moved(point, inward, thickness / 2),
                       .radius = thickness / 2};
    if (!is_in_trunk(figure, found->centre)) {
        sv_vec3 axis = find_limb_axis(figure, &found->centre, found->radius);
        sv_vec3 outward = rejection_of(normal, axis);
        found->is_limb = length_of(axis) > 0 && length_of(outward) > SKIN;
        if (found->is_limb) {
            found->axes = axes_from(point, axis, direction_of(outward));
        }
    }
    return true;
}

/* Tubes */

/* A tube that is too narrow for the trunk, and was aimed at a shoulder, is meant for the arm. */
static void move_off_shoulder(const figure *figure, section *found) {
    sv_vec3 start = found->axes.origin;
    sv_vec3 local = point_in_axes(&figure->axes, start);
    if (fabs(local.x) < NARROWEST_TRUNK * figure->size ||
        local.y < LOWEST_SHOULDER * figure->size) {
        return;
    }
    for (int step = 1; step <= SHOULDER_STEPS; step++) {
        double aside = copysign(step * SHOULDER_STEP * figure->size, local.x);
        section next;
        if (find_section(figure, moved(start, figure->axes.x, aside), &next) && next.is_limb) {
            *found = next;
            return;
        }
    }
}

/* The top of an outstretched arm, or the outside of a limb that hangs. A tube that is set there
 * closes along the limb's inner side, where its seam belongs. */
static sv_axes outer_side_of(const figure *figure, const section *limb) {
    const sv_axes *body = &figure->axes;
    sv_vec3 axis = limb->axes.y;
    double side = copysign(1, point_in_axes(body, limb->centre).x);
    sv_vec3 outward =
        moved(vec3_scale(vec3_cross(axis, body->z), side), body->y, fabs(vec3_dot(axis, body->z)));
    outward = direction_of(rejection_of(outward, axis));
    return length_of(outward) > 0
               ? axes_from(moved(limb->centre, outward, limb->radius), axis, outward)
               : limb->axes;
}

static bool measure_figure(figure *figure, sv_vec3 up) {
    moments spread = {0};
    if (!measure_spread(figure, &spread)) {
        return false;
    }
    orient_figure(figure, spread, up);
    return true;
}

bool sv_body_spot_find(const sv_panel *body, sv_vec3 point, sv_vec3 up, double girth,
                       sv_body_spot *spot) {
    figure figure = {.body = body};
    section found;
    if (!measure_figure(&figure, up) || !find_section(&figure, point, &found)) {
        return false;
    }
    bool is_tube = girth > 0 && figure.has_front;
    if (is_tube && !found.is_limb && girth < WIDEST_SLEEVE * figure.size) {
        move_off_shoulder(&figure, &found);
    }
    sv_axes axes = is_tube && found.is_limb ? outer_side_of(&figure, &found) : found.axes;
    *spot = (sv_body_spot){axes, figure.size};
    return true;
}

bool sv_body_middle_find(const sv_panel *body, sv_vec3 up, sv_body_spot *middle) {
    figure figure = {.body = body};
    if (!measure_figure(&figure, up) || !figure.has_front) {
        return false;
    }
    *middle = (sv_body_spot){figure.axes, figure.size};
    return true;
}
