/* Splitting a mesh into pieces. Each triangle gets a label, from its part's name or from its patch
 * of shared vertices. The triangles are then sorted by label, and each run is copied with its own
 * numbering of vertices and UVs. */
#include "geometry/analysis/weld.h"
#include "geometry/base/arrays.h"
#include "geometry/base/job.h"
#include "geometry/base/sets.h"
#include "geometry/mesh_internal.h"

#include <selvage/pieces.h>

/* A flat-shaded export shares vertices only within each polygon. It is told from a garment by
 * having very many patches, which are this small on average. */
enum {
    FLAT_SHADED_MIN_PATCHES = 64,
    FLAT_SHADED_MAX_PATCH_TRIANGLES = 4,
};

typedef struct piece {
    char *name;
    sv_mesh_data data;
} piece;

struct sv_pieces {
    uint32_t count;
    piece items[];
};

typedef struct splitter {
    const sv_mesh_data *data;
    sv_job *job;
    uint32_t *parts;    /* by triangle: the first part of its part's name, or SV_NONE */
    bool keeps_parts;   /* there are several names */
    uint32_t *merged;   /* by vertex: the lowest index at its position; NULL to go by index */
    uint32_t *patches;  /* disjoint sets of vertices */
    uint32_t *piece_of; /* by triangle */
    uint32_t piece_count;
    uint32_t *order;   /* the triangles, piece by piece */
    uint32_t *ends;    /* by piece: where it ends in `order` */
    uint32_t *numbers; /* by vertex or UV: its number in the piece being copied, or SV_NONE */
} splitter;

typedef struct named_part {
    const char *name;
    uint32_t index;
} named_part;

static int by_name_then_index(const void *left, const void *right) {
    const named_part *a = left;
    const named_part *b = right;
    int order = strcmp(a->name, b->name);
    return order != 0 ? order : compare_indices(a->index, b->index);
}

static bool label_parts(splitter *s) {
    const sv_mesh_data *data = s->data;
    named_part *sorted = array_of_zeros(data->part_count, sizeof *sorted);
    s->parts = array_of_none(data->triangle_count);
    bool ok = sorted != NULL && s->parts != NULL;
    uint32_t count = 0;
    for (uint32_t p = 0; ok && p < data->part_count; p++) {
        if (data->parts[p].triangle_count > 0 && data->parts[p].name[0] != '\0') {
            sorted[count++] = (named_part){data->parts[p].name, p};
        }
    }
    ok = ok && sv_job_sort(s->job, sorted, count, sizeof *sorted, by_name_then_index);
    for (uint32_t i = 0, first = 0; ok && i < count; i++) {
        if (strcmp(sorted[i].name, sorted[first].name) != 0) {
            first = i;
            s->keeps_parts = true;
        }
        const sv_part *part = &data->parts[sorted[i].index];
        for (uint32_t t = 0; t < part->triangle_count; t++) {
            s->parts[part->first_triangle + t] = sorted[first].index;
        }
    }
    free(sorted);
    return ok;
}

static uint32_t merged_index(const uint32_t *merged, uint32_t index) {
    return merged != NULL ? merged[index] : index;
}

static bool is_kept_with_part(const splitter *s, uint32_t triangle) {
    return s->keeps_parts && s->parts[triangle] != SV_NONE;
}

/* Vertices that take no part are left as SV_NONE. */
static void join_patches(splitter *s, bool skip_parts) {
    const sv_mesh_data *data = s->data;
    memset(s->patches, 0xFF, data->vertex_count * sizeof *s->patches);
    for (uint32_t t = 0; t < data->triangle_count && job_tick(s->job, t); t++) {
        if (skip_parts && is_kept_with_part(s, t)) {
            continue;
        }
        uint32_t first = merged_index(s->merged, data->triangles[t].v[0]);
        for (int k = 0; k < 3; k++) {
            uint32_t vertex = merged_index(s->merged, data->triangles[t].v[k]);
            s->patches[vertex] = lower_of(s->patches[vertex], vertex);
            sets_join(s->patches, first, vertex);
        }
    }
}

static bool faces_share_no_vertices(splitter *s) {
    join_patches(s, false);
    uint64_t patch_count = 0;
    for (uint32_t v = 0; v < s->data->vertex_count; v++) {
        patch_count += s->patches[v] == v;
    }
    return patch_count == s->data->triangle_count ||
           (patch_count >= FLAT_SHADED_MIN_PATCHES &&
            patch_count * FLAT_SHADED_MAX_PATCH_TRIANGLES >= s->data->triangle_count);
}

static bool find_patches(splitter *s) {
    s->patches = array_of_none(s->data->vertex_count);
    if (s->patches == NULL) {
        return false;
    }
    sv_weld exact = {.mode = SV_WELD_EXACT};
    if (faces_share_no_vertices(s) &&
        sv_weld_vertices(s->data, exact, s->job, &s->merged, NULL) != SV_OK) {
        return false;
    }
    join_patches(s, true);
    return job_continues(s->job);
}

static bool number_pieces(splitter *s) {
    const sv_mesh_data *data = s->data;
    uint32_t *by_part = array_of_none(data->part_count);
    uint32_t *by_patch = array_of_none(data->vertex_count);
    s->piece_of = array_of_none(data->triangle_count);
    bool ok = by_part != NULL && by_patch != NULL && s->piece_of != NULL;
    for (uint32_t t = 0; ok && t < data->triangle_count && job_tick(s->job, t); t++) {
        uint32_t vertex = merged_index(s->merged, data->triangles[t].v[0]);
        uint32_t *number = is_kept_with_part(s, t) ? &by_part[s->parts[t]]
                                                   : &by_patch[sets_find(s->patches, vertex)];
        if (*number == SV_NONE) {
            *number = s->piece_count++;
        }
        s->piece_of[t] = *number;
    }
    free(by_part);
    free(by_patch);
    return ok && job_continues(s->job);
}

static bool sort_triangles(splitter *s) {
    uint32_t count = s->data->triangle_count;
    s->order = array_of_none(count);
    s->ends = array_of_zeros(s->piece_count, sizeof *s->ends);
    if (s->order == NULL || s->ends == NULL) {
        return false;
    }
    for (uint32_t t = 0; t < count; t++) {
        s->ends[s->piece_of[t]]++;
    }
    sizes_to_starts(s->ends, s->piece_count);
    for (uint32_t t = 0; t < count; t++) {
        s->order[s->ends[s->piece_of[t]]++] = t;
    }
    return true;
}

static uint32_t start_of(const splitter *s, uint32_t index) {
    return index > 0 ? s->ends[index - 1] : 0;
}

/* A piece's triangles of one kind of index, vertex or UV, and the values that they refer to. */
typedef struct indexed_values {
    sv_triangle *triangles;
    void *values;
    uint32_t value_count;
} indexed_values;

static int by_index(const void *left, const void *right) {
    return compare_indices(*(const uint32_t *)left, *(const uint32_t *)right);
}

/* Numbers the indices that `triangles` use from 0, in rising order. Returns the old index of each
 * new one, or NULL. */
static uint32_t *renumber(splitter *s, sv_triangle *triangles, uint32_t count, uint32_t *used) {
    uint32_t *old = array_of_zeros(3 * (size_t)count, sizeof *old);
    for (size_t corner = 0; old != NULL && corner < 3 * (size_t)count; corner++) {
        uint32_t index = triangles[corner / 3].v[corner % 3];
        if (s->numbers[index] == SV_NONE) {
            s->numbers[index] = 0;
            old[(*used)++] = index;
        }
    }
    if (old == NULL || !sv_job_sort(s->job, old, *used, sizeof *old, by_index)) {
        free(old);
        return NULL;
    }
    for (uint32_t i = 0; i < *used; i++) {
        s->numbers[old[i]] = i;
    }
    for (size_t corner = 0; corner < 3 * (size_t)count; corner++) {
        uint32_t *index = &triangles[corner / 3].v[corner % 3];
        *index = s->numbers[*index];
    }
    for (uint32_t i = 0; i < *used; i++) {
        s->numbers[old[i]] = SV_NONE;
    }
    return old;
}

/* Copies what one piece uses of `whole`. On failure its `values` are NULL, and the caller still
 * frees its `triangles`. */
static indexed_values extract(splitter *s, uint32_t index, indexed_values whole, size_t value_size,
                              const uint32_t *merged) {
    const uint32_t *members = &s->order[start_of(s, index)];
    uint32_t count = s->ends[index] - start_of(s, index);
    indexed_values copy = {.triangles = array_of_zeros(count, sizeof *copy.triangles)};
    if (copy.triangles == NULL || !job_advance(s->job, count)) {
        return copy;
    }
    for (uint32_t t = 0; t < count; t++) {
        for (int k = 0; k < 3; k++) {
            copy.triangles[t].v[k] = merged_index(merged, whole.triangles[members[t]].v[k]);
        }
    }
    uint32_t *old = renumber(s, copy.triangles, count, &copy.value_count);
    copy.values = old != NULL ? array_of_zeros(copy.value_count, value_size) : NULL;
    for (uint32_t i = 0; copy.values != NULL && i < copy.value_count; i++) {
        memcpy((char *)copy.values + i * value_size, (char *)whole.values + old[i] * value_size,
               value_size);
    }
    free(old);
    return copy;
}

static bool copy_piece(splitter *s, uint32_t index, sv_mesh_data *copy) {
    const sv_mesh_data *data = s->data;
    indexed_values all_vertices = {data->triangles, data->vertices, data->vertex_count};
    indexed_values vertices = extract(s, index, all_vertices, sizeof(sv_vec3), s->merged);
    *copy = (sv_mesh_data){.vertices = vertices.values,
                           .vertex_count = vertices.value_count,
                           .triangles = vertices.triangles,
                           .triangle_count = s->ends[index] - start_of(s, index)};
    if (copy->vertices == NULL || data->uvs == NULL) {
        return copy->vertices != NULL;
    }
    sv_triangle *corners = data->uv_triangles != NULL ? data->uv_triangles : data->triangles;
    indexed_values all_uvs = {corners, data->uvs, data->uv_count};
    indexed_values uvs = extract(s, index, all_uvs, sizeof(sv_vec2), NULL);
    copy->uvs = uvs.values;
    copy->uv_count = uvs.value_count;
    if (data->uv_triangles != NULL || s->merged != NULL) {
        copy->uv_triangles = uvs.triangles;
    } else {
        free(uvs.triangles);
    }
    return copy->uvs != NULL;
}

/* A `number` of 0 is left out. */
static char *numbered_name(const char *name, uint32_t number) {
    size_t size = strlen(name) + sizeof " 4294967295";
    char *text = malloc(size);
    if (text != NULL) {
        snprintf(text, size, number > 0 ? "%s %u" : "%s", name, number);
    }
    return text;
}

static uint32_t part_of_piece(const splitter *s, uint32_t index) {
    return s->parts[s->order[start_of(s, index)]];
}

static bool name_pieces(const splitter *s, sv_pieces *pieces) {
    uint32_t in_parts = 0;
    for (uint32_t i = 0; i < pieces->count; i++) {
        in_parts += part_of_piece(s, i) != SV_NONE;
    }
    bool part_is_split = !s->keeps_parts && in_parts > 1;
    for (uint32_t i = 0, named = 0, unnamed = 0; i < pieces->count; i++) {
        uint32_t part = part_of_piece(s, i);
        named += part != SV_NONE && part_is_split;
        pieces->items[i].name = part != SV_NONE ? numbered_name(s->data->parts[part].name, named)
                                                : numbered_name("piece", ++unnamed);
        if (pieces->items[i].name == NULL) {
            return false;
        }
    }
    return true;
}

static sv_pieces *copy_pieces(splitter *s) {
    s->numbers = array_of_none(higher_of(s->data->vertex_count, s->data->uv_count));
    sv_pieces *pieces = calloc(1, sizeof *pieces + s->piece_count * sizeof(piece));
    if (pieces == NULL) {
        return NULL;
    }
    pieces->count = s->piece_count;
    bool ok = s->numbers != NULL && sort_triangles(s) && name_pieces(s, pieces);
    for (uint32_t i = 0; ok && i < pieces->count; i++) {
        ok = copy_piece(s, i, &pieces->items[i].data);
    }
    if (!ok) {
        sv_pieces_destroy(pieces);
        return NULL;
    }
    return pieces;
}

static sv_status split(splitter *s, uint32_t max_pieces, sv_pieces **pieces, sv_error *error) {
    uint64_t expected_steps = 8 * (uint64_t)s->data->triangle_count;
    if (!job_begin_stage(s->job, SV_PHASE_TOPOLOGY, 1, expected_steps) || !label_parts(s) ||
        !find_patches(s) || !number_pieces(s)) {
        return job_fail(s->job, error);
    }
    if (s->piece_count > max_pieces) {
        return SV_FAIL(error, SV_TOO_LARGE,
                       "the mesh has %u separate pieces, and the limit is %u; remove trims such as "
                       "buttons and topstitching, or group the triangles into named parts",
                       s->piece_count, max_pieces);
    }
    *pieces = copy_pieces(s);
    return *pieces != NULL ? SV_OK : job_fail(s->job, error);
}

sv_status sv_pieces_split(const sv_mesh_data *data, uint32_t max_pieces, sv_job *job,
                          sv_pieces **pieces, sv_error *error) {
    *pieces = NULL;
    job_start(job);
    sv_status status = sv_mesh_check_data(data, error);
    if (status != SV_OK) {
        return status;
    }
    splitter s = {.data = data, .job = job};
    status = split(&s, max_pieces, pieces, error);
    free(s.parts);
    free(s.merged);
    free(s.patches);
    free(s.piece_of);
    free(s.order);
    free(s.ends);
    free(s.numbers);
    return status;
}

void sv_pieces_destroy(sv_pieces *pieces) {
    for (uint32_t i = 0; pieces != NULL && i < pieces->count; i++) {
        free(pieces->items[i].name);
        sv_mesh_data_free(&pieces->items[i].data);
    }
    free(pieces);
}

uint32_t sv_pieces_count(const sv_pieces *pieces) {
    return pieces->count;
}

const char *sv_pieces_name(const sv_pieces *pieces, uint32_t index) {
    return pieces->items[index].name;
}

sv_mesh_data *sv_pieces_data(sv_pieces *pieces, uint32_t index) {
    return &pieces->items[index].data;
}
