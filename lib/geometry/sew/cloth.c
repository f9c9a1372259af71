/* The cloth's life: laying out the panels, adding to it, and turning it into the sewn mesh. */
#include "geometry/sew/cloth.h"
#include "geometry/base/arrays.h"
#include "geometry/base/fail.h"
#include "geometry/base/sets.h"
#include "geometry/mesh_internal.h"
#include "geometry/sew/seam_path.h"
#include "geometry/space/transform_internal.h"

bool sv_cloth_refuse(sv_cloth *cloth, uint32_t seam, const char *reason) {
    return cloth_accept(cloth,
                        SV_FAIL(cloth->error, SV_CANNOT_SEW, "the seam \"%s\" cannot be sewn: %s",
                                sv_seam_name(&cloth->garment->seams[seam]), reason));
}

static bool check_size(sv_cloth *cloth, uint64_t count, uint64_t limit, const char *things) {
    return count <= limit ||
           cloth_accept(cloth, SV_FAIL(cloth->error, SV_TOO_LARGE,
                                       "the sewn mesh would have more than %llu %s",
                                       (unsigned long long)limit, things));
}

static bool check_vertices(sv_cloth *cloth, uint64_t count, const char *things) {
    return check_size(cloth, count, 3 * (uint64_t)cloth->max_triangles, things);
}

uint32_t sv_cloth_add_vertex(sv_cloth *cloth, sv_vec3 offset, uint32_t panel) {
    sv_cloth_vertex vertex = {offset, panel, false};
    uint32_t index = (uint32_t)cloth->vertices.count;
    bool added = cloth_tick(cloth, index) &&
                 cloth_allocated(cloth, array_push(&cloth->vertices, &vertex, sizeof vertex) &&
                                            array_push(&cloth->merges, &index, sizeof index));
    return added ? index : SV_NONE;
}

uint32_t sv_cloth_add_uv(sv_cloth *cloth, sv_vec2 uv) {
    bool added = cloth_tick(cloth, cloth->uvs.count) &&
                 cloth_allocated(cloth, array_push(&cloth->uvs, &uv, sizeof uv));
    return added ? (uint32_t)cloth->uvs.count - 1 : SV_NONE;
}

bool sv_cloth_add_triangle(sv_cloth *cloth, sv_cloth_triangle triangle) {
    return check_size(cloth, cloth->triangles.count + 1, cloth->max_triangles, "triangles") &&
           cloth_tick(cloth, cloth->triangles.count) &&
           cloth_allocated(cloth, array_push(&cloth->triangles, &triangle, sizeof triangle));
}

/* The world vector between two vertices, before merging. */
static sv_vec3 vector_between(const sv_cloth *cloth, uint32_t from, uint32_t to) {
    const sv_cloth_vertex *start = &cloth_vertices(cloth)[from];
    const sv_cloth_vertex *end = &cloth_vertices(cloth)[to];
    const sv_panel *panels = cloth->garment->panels;
    sv_vec3 between_panels = vec3_sub(matrix_column(panels[end->panel].transform.matrix, 3),
                                      matrix_column(panels[start->panel].transform.matrix, 3));
    return vec3_add(vec3_sub(end->offset, start->offset), between_panels);
}

uint32_t sv_cloth_add_mean(sv_cloth *cloth, const uint32_t *vertices, int count) {
    sv_vec3 sum = {0, 0, 0};
    for (int i = 1; i < count; i++) {
        sum = vec3_add(sum, vector_between(cloth, vertices[0], vertices[i]));
    }
    sv_cloth_vertex first = cloth_vertices(cloth)[vertices[0]];
    return sv_cloth_add_vertex(cloth, vec3_add(first.offset, vec3_divide(sum, count)), first.panel);
}

static bool add_panel_vertices(sv_cloth *cloth, uint32_t index) {
    const sv_panel *panel = &cloth->garment->panels[index];
    const sv_mesh_data *data = &panel->mesh->data;
    uint32_t *map = cloth->vertex_map + cloth->map_starts[index];
    for (uint32_t v = 0; v < data->vertex_count; v++) {
        uint32_t group = sv_group_of(&panel->mesh->analysis, v);
        if (group != v) {
            map[v] = map[group];
            continue;
        }
        sv_vec3 offset = matrix_times_vector(panel->transform.matrix, data->vertices[v]);
        map[v] = sv_cloth_add_vertex(cloth, offset, index);
        if (map[v] == SV_NONE) {
            return false;
        }
    }
    for (uint32_t i = 0; data->uvs != NULL && i < data->uv_count; i++) {
        if (sv_cloth_add_uv(cloth, data->uvs[i]) == SV_NONE) {
            return false;
        }
    }
    return true;
}

static bool add_panel_triangles(sv_cloth *cloth, uint32_t index, uint32_t first_uv) {
    const sv_panel *panel = &cloth->garment->panels[index];
    const sv_mesh_data *data = &panel->mesh->data;
    const sv_mesh_analysis *analysis = &panel->mesh->analysis;
    const sv_triangle *uv_triangles = data->uv_triangles ? data->uv_triangles : data->triangles;
    const uint32_t *map = cloth->vertex_map + cloth->map_starts[index];
    uint32_t duplicates_seen = 0;
    for (uint32_t t = 0; t < data->triangle_count; t++) {
        if (duplicates_seen < analysis->topology.duplicate_triangles &&
            analysis->duplicates[duplicates_seen] == t) {
            duplicates_seen++;
            continue;
        }
        sv_cloth_triangle triangle = {.part = index, .source = t};
        for (int corner = 0; corner < 3; corner++) {
            int from = panel->transform.mirrored ? (3 - corner) % 3 : corner;
            triangle.v[corner] = map[data->triangles[t].v[from]];
            triangle.uv[corner] = data->uvs != NULL ? first_uv + uv_triangles[t].v[from] : SV_NONE;
        }
        const uint32_t *v = triangle.v;
        bool degenerate = v[0] == v[1] || v[1] == v[2] || v[2] == v[0];
        if (!degenerate && !sv_cloth_add_triangle(cloth, triangle)) {
            return false;
        }
    }
    return true;
}

/* Counts everything before anything large is allocated. */
static bool reserve_panels(sv_cloth *cloth) {
    const sv_garment *garment = cloth->garment;
    uint64_t vertices = 0;
    uint64_t triangles = 0;
    uint64_t uvs = 0;
    for (uint32_t p = 0; p < garment->panel_count; p++) {
        const sv_mesh *mesh = garment->panels[p].mesh;
        vertices += mesh->data.vertex_count;
        triangles += mesh->analysis.topology.triangles;
        uvs += mesh->data.uv_count;
        cloth->map_starts[p + 1] = vertices;
    }
    if (triangles == 0) {
        return cloth_accept(cloth, SV_FAIL(cloth->error, SV_CANNOT_SEW,
                                           "there is no cloth to sew; add a panel that has a "
                                           "triangle with three distinct corners"));
    }
    if (!check_size(cloth, triangles, cloth->max_triangles, "triangles") ||
        !check_vertices(cloth, vertices, "vertices") || !check_vertices(cloth, uvs, "UVs")) {
        return false;
    }
    cloth->vertex_map = array_of_none(vertices);
    return cloth_allocated(cloth,
                           cloth->vertex_map != NULL && array_reserve(&cloth->triangles, triangles,
                                                                      sizeof(sv_cloth_triangle)));
}

bool sv_cloth_assemble(sv_cloth *cloth) {
    uint32_t panel_count = cloth->garment->panel_count;
    cloth->map_starts = array_of_zeros((size_t)panel_count + 1, sizeof *cloth->map_starts);
    if (cloth->map_starts == NULL) {
        return cloth_allocated(cloth, false);
    }
    if (!reserve_panels(cloth)) {
        return false;
    }
    for (uint32_t p = 0; p < panel_count; p++) {
        uint32_t first_uv = (uint32_t)cloth->uvs.count;
        if (!add_panel_vertices(cloth, p) || !add_panel_triangles(cloth, p, first_uv)) {
            return false;
        }
    }
    return true;
}

void sv_cloth_free(sv_cloth *cloth) {
    free(cloth->vertices.items);
    free(cloth->merges.items);
    free(cloth->triangles.items);
    free(cloth->uvs.items);
    free(cloth->vertex_map);
    free(cloth->map_starts);
}

/* From the cloth to the sewn mesh: merging vertices, ordering triangles by part, and the maps. */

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
            *sum = vec3_add(*sum, vector_between(cloth, merges[v], v));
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
        sewn->rest_lengths[index] = (sv_vec3){vec3_length(vector_between(cloth, v[0], v[1])),
                                              vec3_length(vector_between(cloth, v[1], v[2])),
                                              vec3_length(vector_between(cloth, v[2], v[0]))};
    }
}

/* Leaves the triangles for the caller to fill. */
static bool write_unwelded(sv_cloth *cloth, const uint32_t *numbers, sv_unwelded *unwelded) {
    uint32_t count = (uint32_t)cloth->vertices.count;
    *unwelded = (sv_unwelded){
        .points = array_of_zeros(count, sizeof *unwelded->points),
        .panels = array_of_none(count),
        .numbers = array_of_none(count),
        .point_count = count,
        .triangles = array_of_zeros(cloth->triangles.count, sizeof *unwelded->triangles),
    };
    if (!cloth_allocated(cloth, unwelded->points != NULL && unwelded->panels != NULL &&
                                    unwelded->numbers != NULL && unwelded->triangles != NULL)) {
        return false;
    }
    for (uint32_t v = 0; v < count; v++) {
        const sv_cloth_vertex *vertex = &cloth_vertices(cloth)[v];
        const double *matrix = cloth->garment->panels[vertex->panel].transform.matrix;
        unwelded->points[v] = vec3_add(vertex->offset, matrix_column(matrix, 3));
        unwelded->panels[v] = vertex->panel;
        unwelded->numbers[v] = numbers[v];
    }
    return true;
}

bool sv_cloth_finish(sv_cloth *cloth, bool maps, sv_sewn *sewn, sv_unwelded *unwelded) {
    sv_mesh_data *data = &sewn->data;
    uint32_t part_count = cloth->garment->panel_count + cloth->garment->seam_count;
    uint32_t *numbers = array_of_none(cloth->vertices.count);
    uint32_t *next_in_part = array_of_zeros(part_count, sizeof *next_in_part);
    data->triangle_count = (uint32_t)cloth->triangles.count;
    data->triangles = array_of_zeros(data->triangle_count, sizeof *data->triangles);
    bool ok = cloth_allocated(cloth,
                              numbers != NULL && next_in_part != NULL && data->triangles != NULL) &&
              write_vertices(cloth, numbers, data) &&
              cloth_continues(cloth, job_advance(cloth->job, cloth->vertices.count)) &&
              write_parts(cloth, next_in_part, part_count, data) && write_uvs(cloth, data) &&
              (!maps || take_maps(cloth, numbers, sewn)) &&
              (unwelded == NULL || write_unwelded(cloth, numbers, unwelded));
    for (size_t t = 0; ok && t < cloth->triangles.count; t++) {
        const sv_cloth_triangle *triangle = &cloth_triangles(cloth)[t];
        uint32_t index = next_in_part[triangle->part]++;
        write_triangle(cloth, triangle, numbers, index, sewn);
        if (unwelded != NULL) {
            memcpy(unwelded->triangles[index].v, triangle->v, sizeof triangle->v);
        }
        ok = cloth_tick(cloth, t);
    }
    free(numbers);
    free(next_in_part);
    return ok;
}
