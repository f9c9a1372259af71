/* A SPLINE is a rational B-spline, evaluated here by de Boor's algorithm. One that has only fit
 * points is the cubic spline through them whose parameter is the chord length, as in AutoCAD. */
#include "formats/patterns/dxf/splines.h"

#include "formats/patterns/curves.h"
#include "geometry/base/vector.h"

enum {
    START_TANGENT_X = 12,
    END_TANGENT_X = 13,
    KNOT = 40,
    WEIGHT = 41,
    DEGREE = 71
};

enum {
    MAX_DEGREE = 15,
    MIN_SPAN_STEPS = 4,
    TANGENT_SWEEPS = 40, /* each at least halves the error */
};

/* The turn between two steps, in radians, that keeps an arc within 1/10,000 of its radius. */
static const double STEP_ANGLE = 0.028;

typedef struct spline {
    size_t degree;
    sv_array knots, weights; /* of double */
    sv_array controls, fits; /* of sv_vec3, in z = 0 */
} spline;

static bool add_coordinate(sv_array *points, dxf_number number, int x_code) {
    if (number.code == x_code) {
        return array_push(points, &(sv_vec3){number.value, 0, 0}, sizeof(sv_vec3));
    }
    if (number.code == x_code + DXF_Y && points->count > 0) {
        ((sv_vec3 *)points->items)[points->count - 1].y = number.value;
    }
    return true;
}

static bool collect(const dxf_file *file, const dxf_entity *entity, spline *s) {
    const dxf_number *numbers = dxf_numbers(file, entity);
    bool is_added = true;
    for (size_t i = 0; i < entity->number_count && is_added; i++) {
        if (numbers[i].code == KNOT || numbers[i].code == WEIGHT) {
            sv_array *values = numbers[i].code == KNOT ? &s->knots : &s->weights;
            is_added = array_push(values, &numbers[i].value, sizeof(double));
        } else {
            is_added = add_coordinate(&s->controls, numbers[i], DXF_X) &&
                       add_coordinate(&s->fits, numbers[i], DXF_SECOND_X);
        }
    }
    return is_added;
}

static bool is_well_formed(const spline *s) {
    const double *knots = s->knots.items;
    const double *weights = s->weights.items;
    bool is_valid = s->degree >= 1 && s->degree <= MAX_DEGREE && s->controls.count > s->degree &&
                    s->knots.count == s->controls.count + s->degree + 1 &&
                    (s->weights.count == 0 || s->weights.count == s->controls.count);
    for (size_t i = 1; i < s->knots.count; i++) {
        is_valid &= knots[i - 1] <= knots[i];
    }
    for (size_t i = 0; i < s->weights.count; i++) {
        is_valid &= weights[i] > 0;
    }
    return is_valid;
}

static sv_vec2 flat(sv_vec3 point) {
    return (sv_vec2){point.x, point.y};
}

/* The point at `share` of the way from knot `span` to the next. z holds the weight. */
static sv_vec2 evaluate(const spline *s, size_t span, double share) {
    const double *knots = s->knots.items;
    double t = knots[span] + share * (knots[span + 1] - knots[span]);
    size_t first = span - s->degree;
    sv_vec3 points[MAX_DEGREE + 1];
    for (size_t j = 0; j <= s->degree; j++) {
        sv_vec3 control = ((const sv_vec3 *)s->controls.items)[first + j];
        double weight = s->weights.count > 0 ? ((const double *)s->weights.items)[first + j] : 1;
        points[j] = (sv_vec3){control.x * weight, control.y * weight, weight};
    }
    for (size_t level = 1; level <= s->degree; level++) {
        for (size_t j = s->degree; j >= level; j--) {
            double low = knots[first + j];
            double high = knots[span + 1 + j - level];
            points[j] = vec3_lerp(points[j - 1], points[j], (t - low) / (high - low));
        }
    }
    return flat(vec3_divide(points[s->degree], points[s->degree].z));
}

/* A span turns no more than its control polygon does. */
static int step_count(const spline *s, size_t span) {
    const sv_vec3 *controls = s->controls.items;
    double turn = 0;
    sv_vec3 before = {0, 0, 0};
    for (size_t i = span - s->degree; i < span; i++) {
        sv_vec3 after;
        if (vec3_normalize(vec3_sub(controls[i + 1], controls[i]), &after)) {
            turn += 2 * asin(fmin(vec3_distance(before, after) * vec3_length(before) / 2, 1));
            before = after;
        }
    }
    return turn > 0 ? (int)fmin(MIN_SPAN_STEPS + turn / STEP_ANGLE, CURVE_MAX_POINTS) : 1;
}

static sv_status flatten_controls(dxf_file *file, const spline *s, sv_array *points) {
    const double *knots = s->knots.items;
    sv_status status = SV_OK;
    for (size_t span = s->degree; span < s->controls.count && status == SV_OK; span++) {
        if (knots[span] == knots[span + 1]) {
            continue;
        }
        int steps = step_count(s, span);
        status = sv_dxf_spend(file, (size_t)steps);
        for (int i = points->count > 0; i <= steps && status == SV_OK; i++) {
            sv_vec2 point = evaluate(s, span, (double)i / steps);
            status = sv_dxf_allocated(file, sv_ring_add_point(points, point));
        }
    }
    return status;
}

/* Also a closed spline's repeated first point. */
static void drop_repeated_fits(sv_array *fits, bool is_closed) {
    sv_vec3 *points = fits->items;
    size_t count = 1;
    for (size_t i = 1; i < fits->count; i++) {
        if (vec3_distance(points[i], points[count - 1]) > 0) {
            points[count++] = points[i];
        }
    }
    fits->count =
        count - (is_closed && count > 1 && vec3_distance(points[0], points[count - 1]) == 0);
}

/* The tangent at `i` that makes the curvature continuous there, or zero at an open end. */
static sv_vec3 relaxed_tangent(const sv_array *fits, const sv_vec3 *tangents, size_t i,
                               bool is_closed) {
    const sv_vec3 *points = fits->items;
    sv_vec3 sum = {0, 0, 0};
    double weights = 0;
    for (int side = -1; side <= 1; side += 2) {
        if (is_closed || i != (side < 0 ? 0 : fits->count - 1)) {
            size_t other = (side < 0 ? i + fits->count - 1 : i + 1) % fits->count;
            double length = vec3_distance(points[i], points[other]);
            sv_vec3 pull = vec3_scale(vec3_sub(points[other], points[i]), 3 * side / length);
            sum = vec3_add(sum, vec3_divide(vec3_sub(pull, tangents[other]), length));
            weights += 2 / length;
        }
    }
    return vec3_divide(sum, weights);
}

static void solve_tangents(const dxf_file *file, const dxf_entity *entity, const sv_array *fits,
                           bool is_closed, sv_vec3 *tangents) {
    sv_vec2 start = sv_dxf_point(file, entity, START_TANGENT_X);
    sv_vec2 end = sv_dxf_point(file, entity, END_TANGENT_X);
    size_t last = fits->count - 1;
    bool has_start = !is_closed && vec3_normalize((sv_vec3){start.x, start.y, 0}, &tangents[0]);
    bool has_end = !is_closed && vec3_normalize((sv_vec3){end.x, end.y, 0}, &tangents[last]);
    for (int sweep = 0; sweep < TANGENT_SWEEPS; sweep++) {
        for (size_t i = has_start; i <= last - has_end; i++) {
            tangents[i] = relaxed_tangent(fits, tangents, i, is_closed);
        }
    }
}

static sv_status flatten_fits(dxf_file *file, const dxf_entity *entity, const sv_array *fits,
                              bool is_closed, sv_array *points) {
    const sv_vec3 *through = fits->items;
    sv_vec3 *tangents = calloc(fits->count, sizeof *tangents);
    if (tangents == NULL || !sv_ring_add_point(points, flat(through[0]))) {
        free(tangents);
        return sv_dxf_allocated(file, false);
    }
    solve_tangents(file, entity, fits, is_closed, tangents);
    sv_status status = SV_OK;
    for (size_t i = 0; i < fits->count - !is_closed && status == SV_OK; i++) {
        size_t next = (i + 1) % fits->count;
        size_t before = points->count;
        double reach = vec3_distance(through[i], through[next]) / 3;
        sv_vec2 first = flat(vec3_add(through[i], vec3_scale(tangents[i], reach)));
        sv_vec2 second = flat(vec3_sub(through[next], vec3_scale(tangents[next], reach)));
        status = sv_ring_add_cubic(points, flat(through[i]), first, second, flat(through[next]))
                     ? sv_dxf_spend(file, points->count - before + TANGENT_SWEEPS / 4)
                     : sv_dxf_allocated(file, false);
    }
    free(tangents);
    return status;
}

sv_status sv_dxf_flatten_spline(dxf_file *file, const dxf_entity *entity, bool is_closed,
                                sv_array *points) {
    double degree = sv_dxf_number(file, entity, DEGREE, 3);
    spline s = {.degree = (size_t)fmin(fmax(degree, 0), MAX_DEGREE + 1)};
    sv_status status = sv_dxf_allocated(file, collect(file, entity, &s));
    if (status == SV_OK && s.knots.items != NULL && is_well_formed(&s)) {
        status = flatten_controls(file, &s, points);
    } else if (status == SV_OK && s.fits.count > 0) {
        drop_repeated_fits(&s.fits, is_closed);
        status = s.fits.count > 1 ? flatten_fits(file, entity, &s.fits, is_closed, points) : SV_OK;
    } else if (status == SV_OK && s.controls.count > 0) {
        status = DXF_FAIL(file, entity->at,
                          "a SPLINE needs a degree from 1 to %d, positive weights, and ascending "
                          "knots that number its control points plus its degree plus 1",
                          MAX_DEGREE);
    }
    free(s.knots.items);
    free(s.weights.items);
    free(s.controls.items);
    free(s.fits.items);
    return status;
}
