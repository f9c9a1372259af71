/* A mannequin is one standard figure, fitted to its measurements. Each level of the trunk is
 * widened by a factor that runs smoothly from girth to girth, and the arms follow the chest. Then
 * the whole is scaled to its height. So no measurement can open the mesh or change its triangles.
 */
#include <selvage/mannequin.h>

#include "geometry/base/fail.h"
#include "geometry/base/vector.h"
#include "geometry/mannequin/surface_net.h"

#include <stdlib.h>

enum {
    MEASUREMENT_COUNT = SV_MEASUREMENT_HIPS + 1
};

/* The lengths in this file are centimetres on the standard figure. */
static const double STANDARD_HEIGHT = 172;
static const double TRUNK_REACH = 19; /* in x; beyond it there are only arms and toes */
static const double ARM_BLEND_WIDTH = 12;
static const double NECK_LEVEL = 154;

static const struct {
    const char *name;
    double standard, level; /* the level is a share of the height */
    double least, most;     /* for a girth, at the standard height */
} MEASUREMENTS[MEASUREMENT_COUNT] = {
    [SV_MEASUREMENT_HEIGHT] = {"height", 172, 1, 100, 230},
    [SV_MEASUREMENT_CHEST] = {"chest", 96, 0.72, 72, 144},
    [SV_MEASUREMENT_WAIST] = {"waist", 78, 0.62, 58.5, 117},
    [SV_MEASUREMENT_HIPS] = {"hips", 98, 0.51, 73.5, 147},
};

struct sv_mannequin_options {
    sv_unit unit;
    double lengths[MEASUREMENT_COUNT]; /* 0 for the default */
};

sv_status sv_mannequin_options_create(sv_unit unit, sv_mannequin_options **options,
                                      sv_error *error) {
    *options = NULL;
    if (sv_unit_metres(unit) == 0) {
        return SV_FAIL(error, SV_UNIT_NEEDED, "a mannequin needs a unit: m, cm, mm or in");
    }
    *options = malloc(sizeof **options);
    if (*options == NULL) {
        return sv_fail_out_of_memory(error);
    }
    **options = (sv_mannequin_options){.unit = unit};
    return SV_OK;
}

void sv_mannequin_options_destroy(sv_mannequin_options *options) {
    free(options);
}

sv_status sv_mannequin_options_set(sv_mannequin_options *options, sv_measurement measurement,
                                   double length, sv_error *error) {
    if ((unsigned)measurement >= MEASUREMENT_COUNT) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "there is no measurement %d", (int)measurement);
    }
    if (!isfinite(length) || length <= 0) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "a mannequin's %s must be finite and above 0",
                       MEASUREMENTS[measurement].name);
    }
    options->lengths[measurement] = length;
    return SV_OK;
}

/* Converts a measurement to the standard figure's centimetres, each of which is `scale` units. */
static sv_status read_measurement(const sv_mannequin_options *options, int measurement,
                                  double scale, double *length, sv_error *error) {
    const double rounding = 1e-9;
    double given = options->lengths[measurement];
    double least = MEASUREMENTS[measurement].least;
    double most = MEASUREMENTS[measurement].most;
    *length = given > 0 ? given / scale : MEASUREMENTS[measurement].standard;
    if (*length < least - rounding || *length > most + rounding) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "this mannequin's %s must be from %g to %g %s",
                       MEASUREMENTS[measurement].name, least * scale, most * scale,
                       sv_unit_name(options->unit));
    }
    return SV_OK;
}

/* Puts the soles exactly on the floor, and the crown at the standard height. */
static void stand(sv_mesh_data *figure) {
    sv_box bounds = box_around(figure->vertices[0]);
    for (uint32_t i = 0; i < figure->vertex_count; i++) {
        box_include(&bounds, figure->vertices[i]);
    }
    for (uint32_t i = 0; i < figure->vertex_count; i++) {
        double share = (figure->vertices[i].y - bounds.min.y) / (bounds.max.y - bounds.min.y);
        figure->vertices[i].y = share * STANDARD_HEIGHT;
    }
}

static double level_of(int measurement) {
    return MEASUREMENTS[measurement].level * STANDARD_HEIGHT;
}

static double trunk_girth(const sv_mesh_data *figure, double level) {
    double girth = 0;
    for (uint32_t i = 0; i < figure->triangle_count; i++) {
        sv_vec3 ends[3];
        int count = 0;
        for (int corner = 0; corner < 3; corner++) {
            sv_vec3 a = figure->vertices[figure->triangles[i].v[corner]];
            sv_vec3 b = figure->vertices[figure->triangles[i].v[(corner + 1) % 3]];
            if ((a.y < level) != (b.y < level)) {
                ends[count++] = vec3_lerp(a, b, (level - a.y) / (b.y - a.y));
            }
        }
        if (count == 2 && fabs(ends[0].x) < TRUNK_REACH) {
            girth += vec3_distance(ends[0], ends[1]);
        }
    }
    return girth;
}

/* `from` up to a `t` of 0, `to` from 1 on, and smooth in between. */
static double ease(double from, double to, double t) {
    if (t <= 0 || t >= 1) {
        return t <= 0 ? from : to;
    }
    return from + (to - from) * t * t * (3 - 2 * t);
}

static double widening_at(const double *factors, double level) {
    const struct {
        double level, factor;
    } knots[] = {
        {0, 1},
        {level_of(SV_MEASUREMENT_HIPS), factors[SV_MEASUREMENT_HIPS]},
        {level_of(SV_MEASUREMENT_WAIST), factors[SV_MEASUREMENT_WAIST]},
        {level_of(SV_MEASUREMENT_CHEST), factors[SV_MEASUREMENT_CHEST]},
        {NECK_LEVEL, 1},
    };
    size_t i = 0;
    while (i + 2 < sizeof knots / sizeof *knots && level > knots[i + 1].level) {
        i++;
    }
    double t = (level - knots[i].level) / (knots[i + 1].level - knots[i].level);
    return ease(knots[i].factor, knots[i + 1].factor, t);
}

static sv_vec3 widen(const double *factors, sv_vec3 point) {
    double trunk = widening_at(factors, point.y);
    double chest = factors[SV_MEASUREMENT_CHEST];
    double reach = fabs(point.x);
    bool is_leg = point.y < STANDARD_HEIGHT / 3;
    double towards_arm = is_leg ? 0 : (reach - TRUNK_REACH) / ARM_BLEND_WIDTH;
    double x = ease(reach * trunk, reach + (chest - 1) * TRUNK_REACH, towards_arm);
    return (sv_vec3){point.x < 0 ? -x : x, point.y,
                     point.z * ease(trunk, sqrt(chest), towards_arm)};
}

static void fit(sv_mesh_data *figure, const double *lengths, double scale) {
    stand(figure);
    double factors[MEASUREMENT_COUNT] = {0};
    for (int i = SV_MEASUREMENT_CHEST; i <= SV_MEASUREMENT_HIPS; i++) {
        factors[i] = lengths[i] / trunk_girth(figure, level_of(i));
    }
    for (uint32_t i = 0; i < figure->vertex_count; i++) {
        figure->vertices[i] = vec3_scale(widen(factors, figure->vertices[i]), scale);
    }
}

sv_status sv_mannequin_generate(const sv_mannequin_options *options, sv_mesh_data *data,
                                sv_error *error) {
    *data = (sv_mesh_data){0};
    double lengths[MEASUREMENT_COUNT];
    double scale = 0.01 / sv_unit_metres(options->unit);
    sv_status status = read_measurement(options, SV_MEASUREMENT_HEIGHT, scale,
                                        &lengths[SV_MEASUREMENT_HEIGHT], error);
    scale *= lengths[SV_MEASUREMENT_HEIGHT] / STANDARD_HEIGHT;
    for (int i = SV_MEASUREMENT_CHEST; status == SV_OK && i <= SV_MEASUREMENT_HIPS; i++) {
        status = read_measurement(options, i, scale, &lengths[i], error);
    }
    if (status != SV_OK) {
        return status;
    }
    if (!sv_figure_mesh(data)) {
        return sv_fail_out_of_memory(error);
    }
    fit(data, lengths, scale);
    return SV_OK;
}
