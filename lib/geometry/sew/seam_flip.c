/* Choosing a seam's direction, by trying both. */
#include "geometry/base/vector.h"
#include "geometry/sew/seam_path.h"

/* Gaps that differ by less than this share are equal but for rounding. */
static const double TIE_SHARE = 1e-9;

typedef struct direction {
    bool twisted;
    double end_gaps; /* between the two starts, and between the two ends */
} direction;

static double measure_end_gaps(const sv_path *a, const sv_path *b) {
    sv_vec3 starts = vec3_sub(a->nodes[0].anchor.point, b->nodes[0].anchor.point);
    sv_vec3 ends =
        vec3_sub(a->nodes[a->count - 1].anchor.point, b->nodes[b->count - 1].anchor.point);
    return vec3_length(starts) + vec3_length(ends);
}

static sv_status try_direction(const sv_garment *garment, uint32_t seam,
                               const sv_seam_options *options, bool flip, direction *found,
                               sv_error *error) {
    sv_seam turned = garment->seams[seam];
    turned.flip = flip;
    sv_path paths[2];
    sv_status status = sv_seam_trace(garment->panels, &turned, NULL, paths, error);
    if (status == SV_OK) {
        status = sv_paths_apply_options(paths, options, seam, error);
    }
    if (status == SV_OK) {
        *found = (direction){sv_paths_are_twisted(paths), measure_end_gaps(&paths[0], &paths[1])};
    }
    sv_paths_free(paths);
    return status;
}

sv_status sv_seam_choose_flip(const sv_garment *garment, uint32_t seam,
                              const sv_seam_options *options, bool *flip, sv_error *error) {
    direction straight = {0};
    direction flipped = {0};
    sv_status status = sv_garment_check_seam(garment, seam, options, error);
    if (status == SV_OK) {
        status = try_direction(garment, seam, options, false, &straight, error);
    }
    if (status == SV_OK) {
        status = try_direction(garment, seam, options, true, &flipped, error);
    }
    if (status != SV_OK) {
        return status;
    }
    if (straight.twisted != flipped.twisted) {
        *flip = straight.twisted;
    } else {
        *flip = flipped.end_gaps < straight.end_gaps * (1 - TIE_SHARE);
    }
    return SV_OK;
}
