/* The figure is an implicit surface. The trunk and each limb are lofts: ellipses strung along an
 * axis, joined by cubic curves and rounded off at both ends. The head, seat and thumbs are
 * ellipsoids. A smooth minimum of their distances blends them into one body. Both that and the
 * estimate of an ellipsoid's distance are from Inigo Quilez's articles on distance functions. */
#include "geometry/mannequin/figure.h"

#include "geometry/base/vector.h"

/* An ellipse's extent on the loft's two other axes. */
enum {
    INNER,
    OUTER,
    BACK,
    FRONT,
    EXTENT_COUNT
};

typedef struct section {
    double along;
    double extents[EXTENT_COUNT];
} section;

typedef struct loft {
    const section *sections; /* ascending */
    size_t count;
    double start_cap, end_cap; /* how far the rounded ends reach beyond the sections */
} loft;

#define SECTIONS(array) (array), sizeof(array) / sizeof *(array)

/* Along y, with extents in x and z. */
static const section TRUNK[] = {
    {88, {-15, 15, -11.2, 9.4}},      {95, {-15.6, 15.6, -10.8, 10.2}},
    {101, {-14.9, 14.9, -9.4, 10.4}}, {108, {-14.1, 14.1, -8.8, 10.8}},
    {115, {-14.9, 14.9, -10, 11.6}},  {124, {-16.7, 16.7, -11.9, 12.4}},
    {131, {-17, 17, -12.2, 11}},      {137, {-16.8, 16.8, -11.4, 7.6}},
    {141, {-15, 15, -10, 4.8}},       {144.5, {-9.4, 9.4, -8.2, 3.4}},
    {148, {-5.7, 5.7, -6.4, 4}},      {152, {-5, 5, -5.2, 5.2}},
    {157, {-5, 5, -4.6, 5.6}},
};

static const section LEG[] = {
    {5, {10.4, 16.4, -7.8, 0.2}}, {11, {10.4, 15.8, -7, -0.2}}, {20, {9, 16.2, -8.2, 0}},
    {32, {6.8, 17, -10.2, 1.2}},  {41, {6.2, 16.5, -8.8, 2.4}}, {49, {5.4, 16.1, -7, 4.2}},
    {58, {4, 16.6, -7.2, 6.2}},   {70, {1.9, 17.6, -8.8, 8.2}}, {80, {0.9, 17.8, -9.6, 8.4}},
    {87, {0.6, 17.2, -10, 7.6}},
};

/* Along z, with extents in x and y. The floor cuts the sole flat. */
static const section FOOT[] = {
    {-5, {10.4, 16.4, -1.5, 7}},
    {0, {10.2, 17.2, -2.2, 7.4}},
    {6, {10.2, 18.6, -1.6, 4.8}},
    {11, {10.4, 19.4, -1, 3.4}},
};

/* From the shoulder joint to the fingers, with extents across the arm and in z. */
static const section ARM[] = {
    {1, {-4.2, 4.6, -7.6, 2.6}}, {7, {-4.7, 5.2, -7.6, 3}},    {16, {-4.2, 4.2, -7, 2.6}},
    {27, {-3.6, 3.5, -5.6, 2}},  {34, {-3.7, 3.8, -4.8, 3.4}}, {44, {-2.6, 2.7, -2, 4.4}},
    {52, {-2, 2.2, -0.2, 5.2}},  {58, {-1.9, 2.2, -0.6, 7}},   {62, {-1.9, 2, -0.6, 7.4}},
    {66, {-2.2, 1.4, 0.2, 7.2}},
};

static const sv_vec3 SHOULDER_JOINT = {16.8, 136.4, 0};
static const double SINE_OF_45_DEGREES = 0.7071067811865476;

static double slope_at(const loft *shape, size_t index, int extent) {
    const section *before = &shape->sections[index > 0 ? index - 1 : index];
    const section *after = &shape->sections[index + 1 < shape->count ? index + 1 : index];
    return (after->extents[extent] - before->extents[extent]) / (after->along - before->along);
}

/* A cubic Hermite curve through the sections. Beyond them it levels off smoothly. */
static double extent_at(const loft *shape, double along, int extent) {
    size_t last = shape->count - 1;
    if (along <= shape->sections[0].along || along >= shape->sections[last].along) {
        size_t end = along <= shape->sections[0].along ? 0 : last;
        double beyond = along - shape->sections[end].along;
        double levelled = beyond / (1 + fabs(beyond) / 2);
        return shape->sections[end].extents[extent] + slope_at(shape, end, extent) * levelled;
    }
    size_t index = 0;
    while (shape->sections[index + 1].along < along) {
        index++;
    }
    const section *from = &shape->sections[index];
    double span = from[1].along - from->along;
    double t = (along - from->along) / span;
    double rise = from[1].extents[extent] - from->extents[extent];
    double bow = (1 - t) * (slope_at(shape, index, extent) * span - rise) -
                 t * (slope_at(shape, index + 1, extent) * span - rise);
    return from->extents[extent] + t * rise + t * (1 - t) * bow;
}

static double ellipsoid_distance(sv_vec3 offset, sv_vec3 radii) {
    sv_vec3 scaled = {offset.x / radii.x, offset.y / radii.y, offset.z / radii.z};
    sv_vec3 gradient = {scaled.x / radii.x, scaled.y / radii.y, scaled.z / radii.z};
    double level = sqrt(vec3_dot(scaled, scaled));
    return level > 0 ? level * (level - 1) / sqrt(vec3_dot(gradient, gradient)) : -radii.x;
}

/* The point's y is along the loft. */
static double loft_distance(loft shape, sv_vec3 point) {
    double extents[EXTENT_COUNT];
    for (int i = 0; i < EXTENT_COUNT; i++) {
        extents[i] = extent_at(&shape, point.y, i);
    }
    double before = point.y - shape.sections[0].along;
    double after = point.y - shape.sections[shape.count - 1].along;
    double beyond = after > 0 ? after : 0;
    sv_vec3 offset = {point.x - (extents[INNER] + extents[OUTER]) / 2, before < 0 ? before : beyond,
                      point.z - (extents[BACK] + extents[FRONT]) / 2};
    sv_vec3 radii = {(extents[OUTER] - extents[INNER]) / 2,
                     before < 0 ? shape.start_cap : shape.end_cap,
                     (extents[FRONT] - extents[BACK]) / 2};
    return ellipsoid_distance(offset, radii);
}

/* The union of two shapes, with a fillet where their distances differ by less than `width`. */
static double blend(double a, double b, double width) {
    double nearer = a < b ? a : b;
    double overlap = 1 - fabs(a - b) / width;
    return overlap > 0 ? nearer - overlap * overlap * overlap * width / 6 : nearer;
}

static double trunk_distance(sv_vec3 point) {
    double trunk = loft_distance((loft){SECTIONS(TRUNK), 10, 4}, point);
    double skull =
        ellipsoid_distance(vec3_sub(point, (sv_vec3){0, 163.4, 1.2}), (sv_vec3){7.3, 8.6, 9.2});
    double jaw =
        ellipsoid_distance(vec3_sub(point, (sv_vec3){0, 158, 4.2}), (sv_vec3){5.8, 8.8, 6.2});
    return blend(trunk, blend(skull, jaw, 4), 2);
}

static double leg_distance(sv_vec3 point) {
    double leg = loft_distance((loft){SECTIONS(LEG), 4, 12}, point);
    double foot = loft_distance((loft){SECTIONS(FOOT), 4, 5}, (sv_vec3){point.x, point.z, point.y});
    double seat =
        ellipsoid_distance(vec3_sub(point, (sv_vec3){6.6, 87, -4.2}), (sv_vec3){8, 10, 7.6});
    return blend(blend(leg, foot, 3), seat, 4);
}

static double arm_distance(sv_vec3 point) {
    sv_vec3 offset = vec3_sub(point, SHOULDER_JOINT);
    sv_vec3 turned = {(offset.x + offset.y) * SINE_OF_45_DEGREES,
                      (offset.x - offset.y) * SINE_OF_45_DEGREES, offset.z};
    double thumb =
        ellipsoid_distance(vec3_sub(turned, (sv_vec3){-0.6, 59.4, 6.8}), (sv_vec3){1.8, 4.6, 2.2});
    return blend(loft_distance((loft){SECTIONS(ARM), 5, 5}, turned), thumb, 2);
}

/* A part is skipped where it is too far away to shape the surface, which saves most of the time. */
double sv_figure_distance(sv_vec3 point) {
    const double far = 100;
    sv_vec3 left = {fabs(point.x), point.y, point.z};
    double legs = left.y < 110 ? leg_distance(left) : far;
    if (left.y < 110 && left.x < 5) {
        legs = blend(legs, leg_distance((sv_vec3){-left.x, left.y, left.z}), 1.5);
    }
    double body = blend(left.y > 65 && left.x < 30 ? trunk_distance(left) : far, legs, 3);
    body = blend(body, left.x + left.y > 130 ? arm_distance(left) : far, 4);
    return -blend(-body, point.y, 1.5);
}

sv_box sv_figure_half_bounds(void) {
    return (sv_box){{0, -2.5, -18}, {74, 176, 20}};
}
