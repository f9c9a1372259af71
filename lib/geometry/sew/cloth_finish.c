/* From the cloth to the sewn mesh: merging vertices, ordering triangles by part, and the maps. */
#include "geometry/base/arrays.h"
#include "geometry/base/sets.h"
#include "geometry/sew/cloth.h"
#include "geometry/sew/seam_path.h"
#include "geometry/space/transform_internal.h"

/* Numbers the merged vertices by their lowest members, and returns how many there are. */
static uint32_t number_vertices(const sv_cloth *cloth, uint32_t *numbers) {
    const uint32_t *merges = cloth->merges.items;
    uint32_t count = 0;
    for (uint32_t v = 0; v < cloth->vertices.count; v++) {
        numbers[v] = merges[v] == v ? count++ : numbers[merges[v]];
    }
    return count;
}

/* Sums in vertex order, whatever the seams' order, and relative to the lowest member, so that
 * vertices that already coincide stay exactly where they are. */
static void place_at_means(const sv_cloth *cloth, const uint32_t *numbers, uint32_t *member_counts,
                           sv_vec3 *positions) {
    const uint32_t *merges = cloth->merges.items;
    for (uint32_t v = 0; v < cloth->vertices.count; v++) {
        sv_vec3 *sum = &positions[numbers[v]];
        if (member_counts[numbers[v]]++ > 0) {
            *sum = vec3_add(*sum, sv_cloth_vector(cloth, merges[v], v));
        }
    }
    for (uint32_t v = 0; v < cloth->vertices.count; v++) {
        if (merges[v] == v) {
            const sv_cloth_vertex *vertex = &cloth_vertices(cloth)[v];
            const double *matrix = cloth->garment->panels[vertex->panel].transform.matrix;
            sv_vec3 shift = vec3_divide(positions[numbers[v]], member_counts[numbers[v]]);
            positions[numbers[v]] =
                vec3_add(vec3_add(vertex->offset, shift), matrix_column(matrix, 3));
        }
    }
}

static bool write_vertices(sv_cloth *cloth, uint32_t *numbers, sv_mesh_data *data) {
    sets_flatten(cloth->merges.items, (uint32_t)cloth->vertices.count);
    data->vertex_count = number_vertices(cloth, numbers);
    data->vertices = array_of_zeros(data->vertex_count, sizeof *data->vertices);
    uint32_t *member_counts = array_of_zeros(data->vertex_count, sizeof *member_counts);
    bool ok = cloth_allocated(cloth, data->vertices != NULL && member_counts != NULL);
    if (ok) {
        place_at_means(cloth, numbers, member_counts, data->vertices);
    }
    free(member_counts);
    for (uint32_t v = 0; ok && v < data->vertex_count; v++) {
        if (!vec3_is_finite(data->vertices[v])) {
            return cloth_accept(cloth, SV_FAIL(cloth->error, SV_CANNOT_SEW,
                                               "a panel's transform takes it beyond the range of "
                                               "a double"));
        }
    }
    return ok;
}

static char *copy_part_name(const sv_garment *garment, uint32_t part) {
    const char *name = "panel";
    if (part >= garment->panel_count) {
        name = sv_seam_name(&garment->seams[part - garment->panel_count]);
    } else if (garment->panel_names != NULL) {
        name = garment->panel_names[part];
    }
    size_t size = strlen(name) + 1;
    char *copy = malloc(size);
    return copy != NULL ? memcpy(copy, name, size) : NULL;
}

/* Lists the parts that have triangles, and sets where each part starts. */
static bool write_parts(sv_cloth *cloth, uint32_t *starts, uint32_t count, sv_mesh_data *data) {
    data->parts = array_of_zeros(count, sizeof *data->parts);
    if (!cloth_allocated(cloth, data->parts != NULL)) {
        return false;
    }
    for (size_t t = 0; t < cloth->triangles.count; t++) {
        starts[cloth_triangles(cloth)[t].part]++;
    }
    uint32_t first = 0;
    for (uint32_t part = 0; part < count; part++) {
        uint32_t size = starts[part];
        starts[part] = first;
        if (size > 0) {
            char *name = copy_part_name(cloth->garment, part);
            data->parts[data->part_count++] = (sv_part){name, first, size};
            if (!cloth_allocated(cloth, name != NULL)) {
                return false;
            }
        }
        first += size;
    }
    return true;
}

/* The last UV is (0, 0), for the corners that have none. */
static bool write_uvs(sv_cloth *cloth, sv_mesh_data *data) {
    if (cloth->uvs.count == 0) {
        return true;
    }
    data->uv_triangles = array_of_zeros(cloth->triangles.count, sizeof *data->uv_triangles);
    data->uvs = array_of_zeros(cloth->uvs.count + 1, sizeof *data->uvs);
    if (!cloth_allocated(cloth, data->uv_triangles != NULL && data->uvs != NULL)) {
        return false;
    }
    memcpy(data->uvs, cloth->uvs.items, cloth->uvs.count * sizeof *data->uvs);
    data->uv_count = (uint32_t)cloth->uvs.count + 1;
    return true;
}

static bool take_maps(sv_cloth *cloth, const uint32_t *numbers, sv_sewn *sewn) {
    sewn->vertex_map = cloth->vertex_map;
    cloth->vertex_map = NULL;
    for (size_t i = 0; i < cloth->map_starts[cloth->garment->panel_count]; i++) {
        sewn->vertex_map[i] = numbers[sewn->vertex_map[i]];
    }
    sewn->source_triangles = array_of_none(cloth->triangles.count);
    sewn->rest_lengths = array_of_zeros(cloth->triangles.count, sizeof *sewn->rest_lengths);
    return cloth_allocated(cloth, sewn->source_triangles != NULL && sewn->rest_lengths != NULL);
}

static void write_triangle(const sv_cloth *cloth, const sv_cloth_triangle *triangle,
                           const uint32_t *numbers, uint32_t index, sv_sewn *sewn) {
    sv_mesh_data *data = &sewn->data;
    const uint32_t *v = triangle->v;
    for (int corner = 0; corner < 3; corner++) {
        data->triangles[index].v[corner] = numbers[v[corner]];
        if (data->uv_triangles != NULL) {
            uint32_t uv = triangle->uv[corner];
            data->uv_triangles[index].v[corner] = uv != SV_NONE ? uv : data->uv_count - 1;
        }
    }
    if (sewn->rest_lengths != NULL) {
        sewn->source_triangles[index] = triangle->source;
        sewn->rest_lengths[index] = (sv_vec3){vec3_length(sv_cloth_vector(cloth, v[0], v[1])),
                                              vec3_length(sv_cloth_vector(cloth, v[1], v[2])),
                                              vec3_length(sv_cloth_vector(cloth, v[2], v[0]))};
    }
}

bool sv_cloth_finish(sv_cloth *cloth, bool maps, sv_sewn *sewn) {
    sv_mesh_data *data = &sewn->data;
    uint32_t part_count = cloth->garment->panel_count + cloth->garment->seam_count;
    uint32_t *numbers = array_of_none(cloth->vertices.count);
    uint32_t *next_in_part = array_of_zeros(part_count, sizeof *next_in_part);
    data->triangle_count = (uint32_t)cloth->triangles.count;
    data->triangles = array_of_zeros(data->triangle_count, sizeof *data->triangles);
    bool ok = cloth_allocated(cloth,
                              numbers != NULL && next_in_part != NULL && data->triangles != NULL) &&
              write_vertices(cloth, numbers, data) &&
              write_parts(cloth, next_in_part, part_count, data) && write_uvs(cloth, data) &&
              (!maps || take_maps(cloth, numbers, sewn));
    for (size_t t = 0; ok && t < cloth->triangles.count; t++) {
        const sv_cloth_triangle *triangle = &cloth_triangles(cloth)[t];
        write_triangle(cloth, triangle, numbers, next_in_part[triangle->part]++, sewn);
    }
    free(numbers);
    free(next_in_part);
    return ok;
}
