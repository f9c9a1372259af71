/* glTF 2.0 as JSON text, and in its binary container GLB. */
#include "formats/codec/codec.h"

#include "formats/gltf/gltf_mesh.h"
#include "formats/read/invalid_vertices.h"
#include "formats/text/json_scan.h"
#include "geometry/base/fail.h"

enum {
    GLB_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
};

bool sv_glb_detect(const sv_source *source) {
    return span_starts_with(source->bytes, "glTF");
}

/* Just past the string that starts at `at`, or `end` when it is cut short. */
static const char *skip_string(const char *at, const char *end) {
    for (at++; at < end; at++) {
        if (*at == '"') {
            return at + 1;
        }
        if (*at == '\\' && end - at > 1) {
            at++;
        }
    }
    return end;
}

static bool starts_with_any(sv_span text, const char *const *prefixes) {
    while (*prefixes != NULL && !span_starts_with(text, *prefixes)) {
        prefixes++;
    }
    return *prefixes != NULL;
}

/* Goes by the top-level names of text that may be broken. Other JSON may have an "asset" too, so
 * that counts only when nothing else decides. */
bool sv_gltf_detect(const sv_source *source) {
    static const char *const gltf_names[] = {"\"accessors\"", "\"bufferViews\"", NULL};
    static const char *const other_names[] = {"\"vertices\"", "\"triangles\"", "\"geometries\"",
                                              NULL};
    const char *end = span_end(source->text);
    const char *at = json_skip_blanks(source->text.start, end);
    if (at == end || *at != '{') {
        return false;
    }
    bool has_asset = false;
    for (ptrdiff_t depth = 0; at < end;) {
        if (*at != '"') {
            depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
            at++;
            continue;
        }
        sv_span name = span_between(at, end);
        at = json_skip_blanks(skip_string(at, end), end);
        if (depth != 1 || at == end || *at != ':') {
            continue;
        }
        if (starts_with_any(name, gltf_names) || starts_with_any(name, other_names)) {
            return starts_with_any(name, gltf_names);
        }
        sv_span value = span_between(json_skip_blanks(at + 1, end), end);
        has_asset |= span_starts_with(name, "\"asset\"") && span_starts_with(value, "{");
    }
    return has_asset;
}

static sv_status read_document(sv_source *source, sv_span binary, sv_builder *builder) {
    sv_gltf gltf = sv_gltf_open(source, binary, builder->limits.max_triangles);
    sv_gltf_add_scene(&gltf, builder);
    sv_gltf_close(&gltf);
    /* Here, since the text of a GLB is only its JSON chunk. */
    return gltf.status == SV_OK ? sv_resolve_invalid_vertices(source, &builder->data) : gltf.status;
}

static sv_status fail_at_offset(const sv_source *source, size_t offset, const char *message) {
    sv_describe_error(source->error, SV_INVALID_MESH, "%s", message);
    if (source->error != NULL) {
        source->error->offset = (int64_t)offset;
    }
    return SV_INVALID_MESH;
}

static sv_status check_header(const sv_source *source) {
    sv_span file = source->bytes;
    if (file.size < GLB_HEADER_SIZE) {
        return fail_at_offset(source, file.size,
                              "the GLB is truncated in its header; send all of it");
    }
    uint32_t version = gltf_little_endian(file.start + 4, 4);
    if (version != 2) {
        return fail_at_offset(
            source, 4,
            version == 1 ? "this is a GLB of glTF 1.0, which cannot be read; export it as glTF 2.0"
                         : "this GLB version cannot be read; export it as glTF 2.0");
    }
    if (gltf_little_endian(file.start + 8, 4) > file.size) {
        return fail_at_offset(source, file.size,
                              "the GLB is truncated: it is shorter than its header says; send "
                              "all of it, as binary data");
    }
    return SV_OK;
}

/* Stops at the BIN chunk: what follows it is for extensions. */
static sv_status find_chunks(const sv_source *source, sv_span *json, sv_span *binary) {
    sv_span file = source->bytes;
    size_t declared_size = gltf_little_endian(file.start + 8, 4);
    size_t offset = GLB_HEADER_SIZE;
    while (binary->start == NULL && offset + CHUNK_HEADER_SIZE <= declared_size) {
        const char *type = file.start + offset + 4;
        sv_span chunk = {type + 4, gltf_little_endian(file.start + offset, 4)};
        if (chunk.size > file.size - offset - CHUNK_HEADER_SIZE) {
            return fail_at_offset(source, offset,
                                  "a GLB chunk runs past the end of the file, which is truncated "
                                  "or damaged");
        }
        if (json->start == NULL && memcmp(type, "JSON", 4) == 0) {
            *json = chunk;
        } else if (memcmp(type, "BIN", 4) == 0) {
            *binary = chunk;
        }
        offset += CHUNK_HEADER_SIZE + chunk.size;
    }
    if (json->start == NULL) {
        return fail_at_offset(source, GLB_HEADER_SIZE,
                              "the GLB does not start with a JSON chunk; export it again");
    }
    return SV_OK;
}

static sv_status read_glb(const sv_source *source, sv_builder *builder) {
    sv_span json = {NULL, 0};
    sv_span binary = {NULL, 0};
    sv_status status = check_header(source);
    if (status == SV_OK) {
        status = find_chunks(source, &json, &binary);
    }
    if (status != SV_OK) {
        return status;
    }
    sv_source chunk;
    status = sv_source_open(json.start, json.size, source->error, &chunk);
    if (status != SV_OK) {
        return status;
    }
    status = read_document(&chunk, binary, builder);
    sv_source_close(&chunk);
    if (status == SV_INVALID_MESH && source->error != NULL) {
        int64_t within = source->error->offset > 0 ? source->error->offset : 0;
        source->error->offset = within + (json.start - source->bytes.start);
        source->error->line = -1;
    }
    return status;
}

sv_status sv_gltf_read(sv_source *source, sv_builder *builder) {
    return sv_glb_detect(source) ? read_glb(source, builder)
                                 : read_document(source, (sv_span){NULL, 0}, builder);
}
