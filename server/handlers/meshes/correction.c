#include "handlers/meshes/correction.h"

#include "base/crypto.h"

#include <endian.h>
#include <stdio.h>
#include <string.h>

enum {
    GLB_JSON_SIZE_OFFSET = 12,
    GLB_JSON_OFFSET = 20,
};

static sv_span json_chunk(sv_span glb) {
    if (glb.size < GLB_JSON_OFFSET) {
        return glb;
    }
    uint32_t size;
    memcpy(&size, glb.start + GLB_JSON_SIZE_OFFSET, sizeof size);
    size = le32toh(size);
    return size <= glb.size - GLB_JSON_OFFSET ? (sv_span){glb.start + GLB_JSON_OFFSET, size} : glb;
}

static bool contains(sv_span text, const char *word) {
    return text.size > 0 && memmem(text.start, text.size, word, strlen(word)) != NULL;
}

bool correction_may_apply(sv_span file, sv_format format) {
    bool is_gltf = format == SV_FORMAT_GLTF || format == SV_FORMAT_GLB;
    if (!is_gltf && format != SV_FORMAT_JSON && format != SV_FORMAT_OBJ) {
        return false;
    }
    sv_span text = format == SV_FORMAT_GLB ? json_chunk(file) : file;
    return sv_utf8_valid_prefix(text) < text.size ||
           (is_gltf && (contains(text, "\"skin\"") || contains(text, "\"weights\"")));
}

static bool is_same_array(const void *a, const void *b, size_t size) {
    return a == NULL || b == NULL ? a == b || size == 0 : memcmp(a, b, size) == 0;
}

static bool is_same_mesh(const sv_mesh_data *a, const sv_mesh_data *b) {
    if (a->vertex_count != b->vertex_count || a->triangle_count != b->triangle_count ||
        a->uv_count != b->uv_count || a->part_count != b->part_count) {
        return false;
    }
    for (uint32_t i = 0; i < a->part_count; i++) {
        if (strcmp(a->parts[i].name, b->parts[i].name) != 0) {
            return false;
        }
    }
    return is_same_array(a->vertices, b->vertices, a->vertex_count * sizeof *a->vertices) &&
           is_same_array(a->triangles, b->triangles, a->triangle_count * sizeof *a->triangles) &&
           is_same_array(a->uvs, b->uvs, a->uv_count * sizeof *a->uvs);
}

bool correction_choose_id(call *call, const sv_mesh_data *data, char id[MESH_ID_SIZE]) {
    state *state = call->services->state;
    const cached_mesh *stored = meshes_borrow(state, call->task, id);
    if (stored == NULL) {
        fault_dismiss(call->fault, FAULT_STORE_DAMAGED);
        fault_dismiss(call->fault, FAULT_NOT_FOUND);
        return call_ok(call);
    }
    bool is_right = is_same_mesh(sv_mesh_get_data(stored->geometry), data);
    meshes_release(state, stored);
    if (is_right) {
        return true;
    }
    /* Clients keep ids, so this recipe must not change. */
    char recipe[100];
    int length = snprintf(recipe, sizeof recipe, "selvage correction 1 %s", id);
    return sha256_hex(recipe, (size_t)length, id, call->fault);
}
