/* The steps of sewing, in order. */
#include "geometry/base/arrays.h"
#include "geometry/base/vector.h"
#include "geometry/mesh_internal.h"
#include "geometry/sew/cloth.h"
#include "geometry/sew/seam_path.h"

/* A share of the longest edge, which allows for coordinates that were saved as floats. */
static const double FLAT_HEIGHT = 1e-6;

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

/* Begins a stage that ends at the fraction `end`, and makes about `passes` over the triangles. */
static bool begin_stage(sv_cloth *cloth, double end, uint64_t passes) {
    uint64_t triangles = 0;
    for (uint32_t p = 0; p < cloth->garment->panel_count; p++) {
        triangles += cloth->garment->panels[p].mesh->data.triangle_count;
    }
    return cloth_continues(cloth,
                           job_begin_stage(cloth->job, SV_PHASE_SEWING, end, passes * triangles));
}

sv_status sv_sew_with_unwelded(const sv_garment *garment, const sv_sew_options *options,
                               const sv_seam_options *seam_options, sv_job *job, sv_sewn *sewn,
                               sv_unwelded *unwelded, sv_error *error) {
    *sewn = (sv_sewn){0};
    sv_sew_options chosen = options != NULL ? *options : sv_sew_default_options();
    if (chosen.method != SV_SEW_WELD && chosen.method != SV_SEW_BRIDGE) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "there is no sewing method %d", chosen.method);
    }
    sv_cloth cloth = {.garment = garment,
                      .seam_options = seam_options,
                      .max_triangles = chosen.max_triangles,
                      .error = error,
                      .job = job};
    if (cloth.max_triangles > SV_MAX_TRIANGLES) {
        cloth.max_triangles = SV_MAX_TRIANGLES;
    }
    job_start(job);
    bool ok = cloth_accept(&cloth, sv_seam_options_check(garment, seam_options, error)) &&
              begin_stage(&cloth, 0.3, 2) && cloth_accept(&cloth, check_seams(garment, error)) &&
              sv_cloth_assemble(&cloth) && begin_stage(&cloth, 0.5, 3) &&
              (chosen.method == SV_SEW_WELD ? sv_cloth_weld(&cloth) : sv_cloth_bridge(&cloth)) &&
              begin_stage(&cloth, 1, 3) && sv_cloth_split_twins(&cloth) &&
              sv_cloth_finish(&cloth, chosen.maps, sewn, unwelded);
    sv_cloth_free(&cloth);
    if (!ok) {
        sv_sewn_free(sewn);
    }
    return cloth.status;
}

void sv_unwelded_free(sv_unwelded *unwelded) {
    free(unwelded->points);
    free(unwelded->panels);
    free(unwelded->numbers);
    free(unwelded->triangles);
}

sv_status sv_sew_with_seam_options(const sv_garment *garment, const sv_sew_options *options,
                                   const sv_seam_options *seam_options, sv_job *job, sv_sewn *sewn,
                                   sv_error *error) {
    return sv_sew_with_unwelded(garment, options, seam_options, job, sewn, NULL, error);
}

sv_status sv_sew_with_job(const sv_garment *garment, const sv_sew_options *options, sv_job *job,
                          sv_sewn *sewn, sv_error *error) {
    return sv_sew_with_seam_options(garment, options, NULL, job, sewn, error);
}

sv_status sv_sew(const sv_garment *garment, const sv_sew_options *options, sv_sewn *sewn,
                 sv_error *error) {
    return sv_sew_with_job(garment, options, NULL, sewn, error);
}

static bool is_flat(const sv_vec3 *vertices, const uint32_t v[3]) {
    sv_vec3 first = vec3_sub(vertices[v[1]], vertices[v[0]]);
    sv_vec3 second = vec3_sub(vertices[v[2]], vertices[v[0]]);
    double longest =
        fmax(fmax(vec3_length(first), vec3_length(second)), vec3_length(vec3_sub(second, first)));
    return longest == 0 || vec3_length(vec3_cross(vec3_divide(first, longest),
                                                  vec3_divide(second, longest))) <= FLAT_HEIGHT;
}

uint32_t sv_sewn_count_flat_triangles(const sv_sewn *sewn, uint32_t part) {
    const sv_mesh_data *data = &sewn->data;
    uint32_t count = 0;
    for (uint32_t i = 0; part < data->part_count && i < data->parts[part].triangle_count; i++) {
        count += is_flat(data->vertices, data->triangles[data->parts[part].first_triangle + i].v);
    }
    return count;
}

void sv_sewn_free(sv_sewn *sewn) {
    sv_mesh_data_free(&sewn->data);
    free(sewn->vertex_map);
    free(sewn->source_triangles);
    free(sewn->rest_lengths);
    *sewn = (sv_sewn){0};
}
