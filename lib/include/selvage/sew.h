/* Sewing panels into one mesh. */
#ifndef SELVAGE_SEW_H
#define SELVAGE_SEW_H

#include <selvage/seam.h>

typedef struct sv_garment {
    const sv_panel *panels;
    const char *const *panel_names; /* for the parts; may be NULL */
    uint32_t panel_count;
    const sv_seam *seams;
    uint32_t seam_count;
} sv_garment;

typedef enum sv_sew_method {
    /* Splits boundary triangles at the stitches, then merges each stitch's ends at their mean.
     * The seams' order changes nothing. */
    SV_SEW_WELD,
    /* Moves nothing, and joins each seam's sides with a strip of new triangles. Gaps where
     * strips meet are filled, so the mesh has the openings that a weld has. */
    SV_SEW_BRIDGE,
} sv_sew_method;

typedef struct sv_sew_options {
    sv_sew_method method;
    bool maps; /* whether to fill the maps of sv_sewn */
    uint32_t max_triangles;
} sv_sew_options;

/* Welds, without maps, up to SV_MAX_TRIANGLES. */
SV_API sv_sew_options sv_sew_default_options(void);

typedef struct sv_sewn {
    /* In world space, with a part for each panel and then for each strip. Its topology is by
     * index, so build a mesh from it with SV_WELD_NONE. A panel's welded group is one vertex, its
     * degenerate and duplicate triangles are left out, and a mirrored panel keeps its front.
     * If any panel has UVs, strips and panels without them get (0, 0). */
    sv_mesh_data data;

    /* The maps; NULL unless asked for. */
    uint32_t *vertex_map;       /* each vertex's new index: the first panel's, then the next's */
    uint32_t *source_triangles; /* for each triangle, its panel's; SV_NONE in a strip */
    sv_vec3 *rest_lengths;      /* for each triangle, edges 01, 12 and 20 before merging */
} sv_sewn;

/* Takes time and memory linear in the panels' size. No seam is left open and no cloth is lost; no
 * triangle repeats a vertex or has a twin, and no edge gains a third triangle. Where that cannot
 * be had, the status is SV_CANNOT_SEW or SV_OVERLAPPING_SEAMS, and the error names the seam.
 * `options` may be NULL. */
SV_API sv_status sv_sew(const sv_garment *garment, const sv_sew_options *options, sv_sewn *sewn,
                        sv_error *error);

/* The same, with progress and cancelling. */
SV_API sv_status sv_sew_with_job(const sv_garment *garment, const sv_sew_options *options,
                                 sv_job *job, sv_sewn *sewn, sv_error *error);

/* How many triangles of a sewn mesh's part have no area: their height is at most a millionth of
 * their longest edge. A strip has such triangles where its seam's sides touch. 0 for a part that
 * does not exist. */
SV_API uint32_t sv_sewn_count_flat_triangles(const sv_sewn *sewn, uint32_t part);

/* Leaves `sewn` zeroed. Its data may have gone to sv_mesh_adopt before. */
SV_API void sv_sewn_free(sv_sewn *sewn);

#endif
