/* What a garment's seams say about where its panels belong. */
#include "geometry/base/arrays.h"
#include "geometry/base/fail.h"
#include "geometry/drape/placing/panel_front.h"

#include <selvage/placing.h>

/* Shares of the body's diagonal, which is about 2 m on an adult. */
static const double LEAST_ASIDE = 0.05;
static const double LEAST_LENGTH = 0.05; /* a shorter seam may run any way */
static const double MOST_RISE = 0.15;

/* A panel faces the body's front or back if it is within 45 degrees of it. */
static const double FACING_COSINE = 0.707;

/* A seam's sides run against each other if they are more than about 120 degrees apart. */
static const double OPPOSED_COSINE = -0.5;

/* A tube's shortest stitch is at least this share of its longest. A dart's runs out to nothing. */
static const double LEAST_TAPER = 0.25;

static sv_status stitch(const sv_garment *garment, const sv_seam *seam, sv_job *job,
                        sv_stitching *stitching, sv_error *error) {
    return sv_seam_stitch_with_job(garment->panels, garment->panel_count, seam, SIZE_MAX, job,
                                   stitching, error);
}

static bool lies_on(sv_seam_side side, uint32_t panel) {
    for (uint32_t i = 0; i < side.list_count; i++) {
        if (side.lists[i].panel != panel) {
            return false;
        }
    }
    return true;
}

static double girth_of(const sv_stitching *stitching) {
    double shortest = INFINITY;
    double longest = 0;
    for (size_t i = 0; i < stitching->stitch_count; i++) {
        double span = vec3_distance(stitching->stitches[i].a.point, stitching->stitches[i].b.point);
        shortest = smaller(shortest, span);
        longest = larger(longest, span);
    }
    return shortest >= LEAST_TAPER * longest ? longest : 0;
}

sv_status sv_garment_measure_tube(const sv_garment *garment, uint32_t panel, sv_job *job,
                                  double *girth, sv_error *error) {
    *girth = 0;
    for (uint32_t i = 0; i < garment->seam_count; i++) {
        const sv_seam *seam = &garment->seams[i];
        if (!lies_on(seam->a, panel) || !lies_on(seam->b, panel)) {
            continue;
        }
        sv_stitching stitching;
        sv_status status = stitch(garment, seam, job, &stitching, error);
        if (status != SV_OK) {
            return status;
        }
        *girth = larger(*girth, girth_of(&stitching));
        sv_stitching_free(&stitching);
    }
    return SV_OK;
}

/* Goes by the correlation of the stitches' two ends, which suits curved and closed seams too. */
static bool is_turned_round(const sv_stitching *stitching) {
    sv_vec3 mean_a = {0};
    sv_vec3 mean_b = {0};
    double share = 1.0 / (double)stitching->stitch_count;
    for (size_t i = 0; i < stitching->stitch_count; i++) {
        mean_a = moved(mean_a, stitching->stitches[i].a.point, share);
        mean_b = moved(mean_b, stitching->stitches[i].b.point, share);
    }
    double agreement = 0;
    double most = 0;
    for (size_t i = 0; i < stitching->stitch_count; i++) {
        const sv_stitch *next = &stitching->stitches[i];
        sv_vec3 a = vec3_sub(next->a.point, mean_a);
        sv_vec3 b = vec3_sub(next->b.point, mean_b);
        agreement += next->a.panel != next->b.panel ? vec3_dot(a, b) : 0;
        most += length_of(a) * length_of(b);
    }
    return agreement < OPPOSED_COSINE * most;
}

/* Panels that stand at the body's two sides, as one-piece trouser legs do, rightly meet across it.
 * So a stitch crosses only from a panel that `is_frontal`. */
static sv_seam_reach reach_of(const sv_stitching *stitching, const sv_body_spot *middle,
                              const bool *is_frontal) {
    double aside = LEAST_ASIDE * middle->body_size;
    size_t crossing = 0;
    size_t rising = 0;
    for (size_t i = 0; i < stitching->stitch_count; i++) {
        const sv_stitch *next = &stitching->stitches[i];
        if (next->a.panel != next->b.panel) {
            sv_vec3 a = point_in_axes(&middle->axes, next->a.point);
            sv_vec3 b = point_in_axes(&middle->axes, next->b.point);
            bool is_across = smaller(a.x, b.x) < -aside && larger(a.x, b.x) > aside;
            crossing += is_across && (is_frontal[next->a.panel] || is_frontal[next->b.panel]);
            rising += fabs(a.y - b.y) > MOST_RISE * middle->body_size;
        }
    }
    if (2 * crossing > stitching->stitch_count) {
        return SV_SEAM_CROSSES_BODY;
    }
    if (stitching->length_a > LEAST_LENGTH * middle->body_size && is_turned_round(stitching)) {
        return SV_SEAM_TURNED_ROUND;
    }
    return 2 * rising > stitching->stitch_count ? SV_SEAM_FAR_APART : SV_SEAM_WITHIN_REACH;
}

sv_status sv_garment_check_placing(const sv_garment *garment, const sv_panel *body, sv_job *job,
                                   sv_seam_reach *reaches, sv_error *error) {
    bool *is_frontal = array_of_zeros(garment->panel_count, sizeof *is_frontal);
    if (is_frontal == NULL) {
        return sv_fail_out_of_memory(error);
    }
    sv_body_spot middle;
    bool has_sides = sv_body_middle_find(body, (sv_vec3){0}, &middle);
    for (uint32_t p = 0; has_sides && p < garment->panel_count; p++) {
        is_frontal[p] =
            fabs(vec3_dot(front_of(&garment->panels[p]), middle.axes.z)) > FACING_COSINE;
    }
    sv_status status = SV_OK;
    for (uint32_t i = 0; status == SV_OK && i < garment->seam_count; i++) {
        sv_stitching stitching;
        status = stitch(garment, &garment->seams[i], job, &stitching, error);
        if (status == SV_OK) {
            reaches[i] =
                has_sides ? reach_of(&stitching, &middle, is_frontal) : SV_SEAM_WITHIN_REACH;
            sv_stitching_free(&stitching);
        }
    }
    free(is_frontal);
    return status;
}
