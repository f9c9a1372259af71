/* Finding a seam's notches from the vertices that its panels have marked. */
#include "geometry/base/arrays.h"
#include "geometry/base/fail.h"
#include "geometry/mesh_internal.h"
#include "geometry/sew/seam_path.h"

static uint64_t vertex_key(uint32_t panel, uint32_t vertex) {
    return (uint64_t)panel << 32 | vertex;
}

static int compare_vertex_keys(const void *left, const void *right) {
    return compare_keys(*(const uint64_t *)left, *(const uint64_t *)right);
}

static sv_status add_panel_keys(const sv_mesh *mesh, uint32_t panel, sv_marked_vertices marks,
                                sv_array *keys, sv_error *error) {
    for (uint32_t i = 0; i < marks.count; i++) {
        if (marks.vertices[i] >= mesh->data.vertex_count) {
            return SV_FAIL(error, SV_INVALID_ARGUMENT,
                           "panel %u has a mark on vertex %u, but only %u vertices", panel,
                           marks.vertices[i], mesh->data.vertex_count);
        }
        uint64_t key = vertex_key(panel, sv_group_of(&mesh->analysis, marks.vertices[i]));
        if (!array_push(keys, &key, sizeof key)) {
            return sv_fail_out_of_memory(error);
        }
    }
    return SV_OK;
}

/* Lists the marked vertices of the seam's panels, sorted. */
static sv_status list_marks(const sv_garment *garment, const sv_seam *seam,
                            const sv_marked_vertices *marks, sv_array *keys, sv_error *error) {
    bool *listed = array_of_zeros(garment->panel_count, sizeof *listed);
    if (listed == NULL) {
        return sv_fail_out_of_memory(error);
    }
    const sv_seam_side sides[2] = {seam->a, seam->b};
    sv_status status = SV_OK;
    for (int side = 0; side < 2; side++) {
        for (uint32_t i = 0; status == SV_OK && i < sides[side].list_count; i++) {
            uint32_t panel = sides[side].lists[i].panel;
            if (!listed[panel]) {
                listed[panel] = true;
                status =
                    add_panel_keys(garment->panels[panel].mesh, panel, marks[panel], keys, error);
            }
        }
    }
    free(listed);
    if (keys->count > 0) {
        qsort(keys->items, keys->count, sizeof(uint64_t), compare_vertex_keys);
    }
    return status;
}

static bool is_marked(const sv_anchor *anchor, const sv_array *keys) {
    uint64_t key = vertex_key(anchor->panel, anchor->v1);
    return anchor->edge == SV_NONE && keys->count > 0 &&
           bsearch(&key, keys->items, keys->count, sizeof key, compare_vertex_keys) != NULL;
}

/* Writes the shares of as many of a side's marks as fit, and returns how many it has. */
static uint32_t find_side_marks(const sv_path *path, int side, const sv_array *keys,
                                sv_notch *notches, uint32_t capacity) {
    uint32_t count = 0;
    double previous = 0;
    for (size_t i = 0; i < path->count; i++) {
        const sv_anchor *anchor = &path->nodes[i].anchor;
        if (!sv_notch_can_follow(previous, anchor->s) || !is_marked(anchor, keys)) {
            continue;
        }
        if (count < capacity) {
            *(side == 0 ? &notches[count].a : &notches[count].b) = anchor->s;
        }
        previous = anchor->s;
        count++;
    }
    return count;
}

sv_status sv_seam_match_marks(const sv_garment *garment, uint32_t seam,
                              const sv_marked_vertices *marks, sv_notch *notches, uint32_t capacity,
                              uint32_t counts[2], sv_error *error) {
    counts[0] = counts[1] = 0;
    sv_status status = sv_garment_check_seam(garment, seam, NULL, error);
    if (status != SV_OK) {
        return status;
    }
    sv_array keys = {0};
    sv_path paths[2];
    status = sv_garment_trace_seam(garment, seam, NULL, NULL, paths, error);
    if (status == SV_OK) {
        status = list_marks(garment, &garment->seams[seam], marks, &keys, error);
    }
    for (int side = 0; status == SV_OK && side < 2; side++) {
        counts[side] = find_side_marks(&paths[side], side, &keys, notches, capacity);
    }
    sv_paths_free(paths);
    free(keys.items);
    return status;
}
