/* The panel is closed like a fan: each point keeps its distance from the middle of the waist, and
 * its angle from straight down is halved. The cloth that is then spare zigzags away from the body,
 * so nothing is stretched. */
#include "geometry/drape/solver/pleats.h"

static const double WAIST_RADIUS = 0.08;   /* metres, of the opening in such a panel */
static const double HIGHEST_WAIST = 0.6;   /* as a share of the way from fingertips to armpits */
static const double LEAST_ROUNDNESS = 0.8; /* its half width, over its length below the waist */
static const double MOST_TILT = 0.3;       /* the sine of its angle from upright */

/* From ridge to furrow, in radians. */
static const double PLEAT_WIDTH = 0.125;
static const double PLEAT_SLOPE = 1.7320508075688772; /* depth over width; doubles the length */

typedef struct fan {
    sv_vec3 normal, across;
    double left, right; /* along `across` */
    double bottom, top;
    double waist; /* the highest cloth on its centre line */
    sv_vec3 pivot;
    bool is_full_skirt;
} fan;

static void find_planes(fan *fans, const sv_cut_panels *cut, sv_vec3 up) {
    for (uint32_t t = 0; t < cut->triangle_count; t++) {
        fan *fan = &fans[cut->panels[cut->triangles[t].v[0]]];
        sv_corners corners = corners_of(cut->points, cut->triangles[t]);
        fan->normal = vec3_add(fan->normal, area_vector(&corners));
    }
    for (fan *fan = fans; fan < fans + cut->panel_count; fan++) {
        fan->normal = direction_of(fan->normal);
        fan->across = direction_of(vec3_cross(up, fan->normal));
        fan->left = fan->bottom = INFINITY;
        fan->right = fan->top = fan->waist = -INFINITY;
    }
}

static void measure_fans(fan *fans, const sv_cut_panels *cut, sv_vec3 up) {
    for (uint32_t v = 0; v < cut->point_count; v++) {
        fan *fan = &fans[cut->panels[v]];
        fan->left = smaller(fan->left, vec3_dot(cut->points[v], fan->across));
        fan->right = larger(fan->right, vec3_dot(cut->points[v], fan->across));
        fan->bottom = smaller(fan->bottom, vec3_dot(cut->points[v], up));
        fan->top = larger(fan->top, vec3_dot(cut->points[v], up));
    }
}

/* Looks where edges cross the centre line, since the gap above a waist may be narrower than one. */
static void find_waists(fan *fans, const sv_cut_panels *cut, sv_vec3 up) {
    for (uint32_t i = 0; i < 3 * cut->triangle_count; i++) {
        const uint32_t *v = cut->triangles[i / 3].v;
        fan *fan = &fans[cut->panels[v[0]]];
        sv_vec3 from = cut->points[v[i % 3]];
        sv_vec3 to = cut->points[v[(i + 1) % 3]];
        double before = vec3_dot(from, fan->across) - (fan->left + fan->right) / 2;
        double after = vec3_dot(to, fan->across) - (fan->left + fan->right) / 2;
        if ((before < 0) == (after < 0)) {
            continue;
        }
        sv_vec3 crossing = vec3_lerp(from, to, before / (before - after));
        if (vec3_dot(crossing, up) > fan->waist) {
            fan->waist = vec3_dot(crossing, up);
            fan->pivot = moved(crossing, up, WAIST_RADIUS);
        }
    }
}

/* A dress with a deep neckline is narrower, and a wide top is shorter below its neckline. */
static bool is_full_skirt(const fan *fan, const sv_body *body, sv_vec3 up) {
    double length = fan->waist - fan->bottom;
    return fabs(vec3_dot(fan->normal, up)) < MOST_TILT && fan->top > body->armpits &&
           fan->waist < body->fingertips + HIGHEST_WAIST * (body->armpits - body->fingertips) &&
           (fan->right - fan->left) / 2 > LEAST_ROUNDNESS * length &&
           length > (fan->top - fan->waist) / 2;
}

static sv_vec3 pleated(const fan *fan, sv_vec3 up, sv_vec3 point) {
    sv_vec3 spoke = vec3_sub(point, fan->pivot);
    sv_vec3 down = direction_of(vec3_cross(fan->across, vec3_cross(fan->across, up)));
    sv_vec3 halved = direction_of(vec3_add(direction_of(spoke), down));
    /* Within a tenth of the angle itself, which would take a function that varies by machine. */
    double angle = length_of(vec3_sub(halved, down));
    double phase = angle / (2 * PLEAT_WIDTH) - floor(angle / (2 * PLEAT_WIDTH));
    double depth = PLEAT_SLOPE * PLEAT_WIDTH * (1 - fabs(2 * phase - 1));
    return moved(fan->pivot, direction_of(moved(halved, fan->normal, depth)), length_of(spoke));
}

bool sv_pleat_full_skirts(const sv_cut_panels *cut, const sv_body *body, sv_vec3 up,
                          sv_vec3 *starts) {
    memcpy(starts, cut->points, cut->point_count * sizeof *starts);
    if (body->arms.triangle_count == 0) {
        return true;
    }
    fan *fans = array_of_zeros(cut->panel_count, sizeof *fans);
    if (fans == NULL) {
        return false;
    }
    find_planes(fans, cut, up);
    measure_fans(fans, cut, up);
    find_waists(fans, cut, up);
    for (fan *fan = fans; fan < fans + cut->panel_count; fan++) {
        fan->is_full_skirt = is_full_skirt(fan, body, up);
        if (fan->is_full_skirt) {
            sv_vec3 skin = sv_body_find_nearest(body, fan->pivot, INFINITY, false).point;
            bool faces_body = vec3_dot(vec3_sub(skin, fan->pivot), fan->normal) > 0;
            fan->normal = vec3_scale(fan->normal, faces_body ? -1 : 1);
        }
    }
    for (uint32_t v = 0; v < cut->point_count; v++) {
        if (fans[cut->panels[v]].is_full_skirt) {
            starts[v] = pleated(&fans[cut->panels[v]], up, cut->points[v]);
        }
    }
    free(fans);
    return true;
}
