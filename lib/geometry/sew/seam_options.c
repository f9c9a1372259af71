/* The options of a garment's seams, and tracing a seam as they ask. */
#include "geometry/base/arrays.h"
#include "geometry/base/fail.h"
#include "geometry/sew/seam_path.h"

typedef struct seam_settings {
    sv_notch *notches;
    uint32_t notch_count;
} seam_settings;

struct sv_seam_options {
    seam_settings *seams;
    uint32_t seam_count;
};

sv_status sv_seam_options_create(uint32_t seam_count, sv_seam_options **options, sv_error *error) {
    *options = NULL;
    sv_seam_options *created = array_of_zeros(1, sizeof *created);
    seam_settings *seams = array_of_zeros(seam_count, sizeof *seams);
    if (created == NULL || seams == NULL) {
        free(created);
        free(seams);
        return sv_fail_out_of_memory(error);
    }
    *created = (sv_seam_options){seams, seam_count};
    *options = created;
    return SV_OK;
}

void sv_seam_options_destroy(sv_seam_options *options) {
    if (options == NULL) {
        return;
    }
    for (uint32_t i = 0; i < options->seam_count; i++) {
        free(options->seams[i].notches);
    }
    free(options->seams);
    free(options);
}

bool sv_notch_can_follow(double previous, double share) {
    return share >= previous + SV_MIN_NOTCH_GAP && share <= 1 - SV_MIN_NOTCH_GAP;
}

static sv_status check_index(uint32_t seam, uint32_t seam_count, sv_error *error) {
    if (seam >= seam_count) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "there is no seam %u among %u seams", seam,
                       seam_count);
    }
    return SV_OK;
}

static sv_status check_notches(const sv_notch *notches, uint32_t count, sv_error *error) {
    sv_notch previous = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        if (!sv_notch_can_follow(previous.a, notches[i].a) ||
            !sv_notch_can_follow(previous.b, notches[i].b)) {
            return SV_FAIL(error, SV_INVALID_ARGUMENT,
                           "notch %u is at %g and %g, but the shares of each side must rise, and "
                           "lie above 0 and below 1",
                           i, notches[i].a, notches[i].b);
        }
        previous = notches[i];
    }
    return SV_OK;
}

sv_status sv_seam_options_set_notches(sv_seam_options *options, uint32_t seam,
                                      const sv_notch *notches, uint32_t count, sv_error *error) {
    sv_status status = check_index(seam, options->seam_count, error);
    if (status == SV_OK) {
        status = check_notches(notches, count, error);
    }
    if (status != SV_OK) {
        return status;
    }
    sv_notch *copy = NULL;
    if (count > 0) {
        copy = array_of_zeros(count, sizeof *copy);
        if (copy == NULL) {
            return sv_fail_out_of_memory(error);
        }
        memcpy(copy, notches, count * sizeof *copy);
    }
    free(options->seams[seam].notches);
    options->seams[seam] = (seam_settings){copy, count};
    return SV_OK;
}

sv_status sv_seam_options_check(const sv_garment *garment, const sv_seam_options *options,
                                sv_error *error) {
    if (options != NULL && options->seam_count != garment->seam_count) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "the options are for %u seams, but the garment has %u", options->seam_count,
                       garment->seam_count);
    }
    return SV_OK;
}

sv_status sv_garment_check_seam(const sv_garment *garment, uint32_t seam,
                                const sv_seam_options *options, sv_error *error) {
    sv_status status = check_index(seam, garment->seam_count, error);
    if (status == SV_OK) {
        status = sv_seam_options_check(garment, options, error);
    }
    if (status == SV_OK) {
        status = sv_seam_check(garment->panels, garment->panel_count, &garment->seams[seam], error);
    }
    return status;
}

sv_status sv_paths_apply_options(sv_path paths[2], const sv_seam_options *options, uint32_t seam,
                                 sv_error *error) {
    if (options == NULL || options->seams[seam].notch_count == 0) {
        return SV_OK;
    }
    const seam_settings *settings = &options->seams[seam];
    return sv_paths_meet_at_notches(paths, settings->notches, settings->notch_count, error);
}

sv_status sv_garment_trace_seam(const sv_garment *garment, uint32_t seam,
                                const sv_seam_options *options, sv_job *job, sv_path paths[2],
                                sv_error *error) {
    sv_status status = sv_seam_trace(garment->panels, &garment->seams[seam], job, paths, error);
    return status == SV_OK ? sv_paths_apply_options(paths, options, seam, error) : status;
}
