/* The steps of sewing, in order. */
#include "geometry/base/arrays.h"
#include "geometry/sew/cloth.h"
#include "geometry/sew/seam_path.h"

sv_sew_options sv_sew_default_options(void) {
    return (sv_sew_options){.method = SV_SEW_WELD, .max_triangles = SV_MAX_TRIANGLES};
}

static sv_status refuse_overlap(const sv_seam *seam, const sv_seam *other, sv_error *error) {
    if (seam == other) {
        return SV_FAIL(error, SV_OVERLAPPING_SEAMS,
                       "the seam \"%s\" uses a stretch of boundary twice; shorten one of its lists",
                       sv_seam_name(seam));
    }
    return SV_FAIL(error, SV_OVERLAPPING_SEAMS,
                   "the seams \"%s\" and \"%s\" use the same stretch of boundary; shorten one, or "
                   "leave it out",
                   sv_seam_name(seam), sv_seam_name(other));
}

static sv_status check_seams(const sv_garment *garment, sv_error *error) {
    uint32_t *overlaps = array_of_none(garment->seam_count);
    if (overlaps == NULL) {
        return sv_fail_out_of_memory(error);
    }
    sv_status status = sv_seams_find_overlaps(garment->panels, garment->panel_count, garment->seams,
                                              garment->seam_count, overlaps, error);
    for (uint32_t i = 0; status == SV_OK && i < garment->seam_count; i++) {
        if (overlaps[i] != SV_NONE) {
            status = refuse_overlap(&garment->seams[i], &garment->seams[overlaps[i]], error);
        }
    }
    free(overlaps);
    return status;
}

sv_status sv_sew(const sv_garment *garment, const sv_sew_options *options, sv_sewn *sewn,
                 sv_error *error) {
    *sewn = (sv_sewn){0};
    sv_sew_options chosen = options != NULL ? *options : sv_sew_default_options();
    if (chosen.method != SV_SEW_WELD && chosen.method != SV_SEW_BRIDGE) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "there is no sewing method %d", chosen.method);
    }
    sv_cloth cloth = {.garment = garment, .max_triangles = chosen.max_triangles, .error = error};
    if (cloth.max_triangles > SV_MAX_TRIANGLES) {
        cloth.max_triangles = SV_MAX_TRIANGLES;
    }
    bool ok = cloth_accept(&cloth, check_seams(garment, error)) && sv_cloth_assemble(&cloth) &&
              (chosen.method == SV_SEW_WELD ? sv_cloth_weld(&cloth) : sv_cloth_bridge(&cloth)) &&
              sv_cloth_split_twins(&cloth) && sv_cloth_finish(&cloth, chosen.maps, sewn);
    sv_cloth_free(&cloth);
    if (!ok) {
        sv_sewn_free(sewn);
    }
    return cloth.status;
}

void sv_sewn_free(sv_sewn *sewn) {
    sv_mesh_data_free(&sewn->data);
    free(sewn->vertex_map);
    free(sewn->source_triangles);
    free(sewn->rest_lengths);
    *sewn = (sv_sewn){0};
}
