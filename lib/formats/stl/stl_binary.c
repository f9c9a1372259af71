/* Binary STL: 80 free bytes, a count, and facets of a normal, three corners and two spare bytes.
 * It has no signature, so it is told by its size, or by facets that look like geometry. */
#include "formats/stl/stl.h"
#include "geometry/base/fail.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    COUNT_OFFSET = 80,
    HEADER_SIZE = 84,
    NORMAL_SIZE = 12,
    FACET_SIZE = 50,
    SAMPLED_FACETS = 32,
};

static uint32_t uint32_at(const char *at) {
    const unsigned char *bytes = (const unsigned char *)at;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static size_t facet_offset(size_t facet) {
    return HEADER_SIZE + facet * FACET_SIZE;
}

static size_t coordinate_offset(size_t facet, size_t coordinate) {
    return facet_offset(facet) + NORMAL_SIZE + coordinate * sizeof(float);
}

static double coordinate_of(sv_span file, size_t facet, size_t coordinate) {
    uint32_t bits = uint32_at(file.start + coordinate_offset(facet, coordinate));
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static size_t whole_facets(sv_span file) {
    return (file.size - HEADER_SIZE) / FACET_SIZE;
}

static bool size_matches_count(sv_span file) {
    return file.size >= HEADER_SIZE &&
           file.size - HEADER_SIZE == (uint64_t)uint32_at(file.start + COUNT_OFFSET) * FACET_SIZE;
}

static bool is_text(const char *start, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (start[i] < '\t' || start[i] > '~') {
            return false;
        }
    }
    return true;
}

/* Other data, read as floats, is text, all zeros, or of absurd magnitudes. */
static bool resembles_facets(sv_span file, size_t first) {
    size_t count = whole_facets(file) - first;
    count = count < SAMPLED_FACETS ? count : SAMPLED_FACETS;
    bool has_extent = false;
    for (size_t i = 0; i < count * 9; i++) {
        double size = fabs(coordinate_of(file, first + i / 9, i % 9));
        if (size != 0 && !(size > 1e-36 && size < 1e15)) {
            return false;
        }
        has_extent = has_extent || size > 0;
    }
    return has_extent && !is_text(file.start + facet_offset(first), count * FACET_SIZE);
}

bool sv_stl_binary_detect(const sv_source *source) {
    sv_span file = source->bytes;
    if (file.size < HEADER_SIZE) {
        return false;
    }
    /* Four bytes of UTF-32 are a small number, and so may match the size by chance. */
    if (size_matches_count(file) && source->converted == NULL) {
        return true;
    }
    /* No text, nor the start of a PLY or GLB, has such a byte here. */
    uint32_t count = uint32_at(file.start + COUNT_OFFSET);
    return (count >> 24 <= 1 || count == UINT32_MAX) && resembles_facets(file, 0);
}

static sv_status at_offset(const sv_source *source, size_t offset) {
    if (source->error != NULL) {
        source->error->offset = (int64_t)offset;
    }
    return SV_INVALID_MESH;
}

/* Exporters that stream leave the count at 0 or too low, and others append a trailer. A count that
 * is too high cannot be told from a file that is cut short. */
static sv_status count_facets(const sv_source *source, size_t *count) {
    sv_span file = source->bytes;
    if (file.size < HEADER_SIZE) {
        sv_describe_error(
            source->error, SV_INVALID_MESH,
            "the file ends within the 84 bytes of a binary STL's header; is it cut short?");
        return at_offset(source, file.size);
    }
    uint32_t declared = uint32_at(file.start + COUNT_OFFSET);
    size_t present = whole_facets(file);
    *count = declared == UINT32_MAX ? 0 : declared;
    if (*count <= present) {
        size_t end = facet_offset(*count);
        sv_span rest = {file.start + end, file.size - end};
        if (rest.size > HEADER_SIZE && size_matches_count(rest)) {
            sv_describe_error(source->error, SV_INVALID_MESH,
                              "a second binary STL follows the first; send them one by one");
            return at_offset(source, end);
        }
        if (!resembles_facets(file, *count)) {
            return SV_OK;
        }
        *count = present;
        if (facet_offset(present) == file.size) {
            return SV_OK;
        }
    }
    sv_describe_error(source->error, SV_INVALID_MESH,
                      "the header declares %" PRIu32 " facets, but the file ends before facet %zu "
                      "is complete; it is cut short, or the count is wrong: export it again",
                      declared, present + 1);
    return at_offset(source, facet_offset(present));
}

static sv_status read_facet(const sv_source *source, size_t facet, sv_builder *builder) {
    double xyz[9];
    for (size_t i = 0; i < 9; i++) {
        xyz[i] = coordinate_of(source->bytes, facet, i);
        if (!isfinite(xyz[i])) {
            sv_describe_error(source->error, SV_INVALID_MESH,
                              "a corner of facet %zu is not a finite number; repair the mesh and "
                              "export it again",
                              facet + 1);
            return at_offset(source, coordinate_offset(facet, i));
        }
    }
    sv_corner corners[3];
    for (size_t k = 0; k < 3; k++) {
        corners[k] = (sv_corner){builder->data.vertex_count, SV_NONE};
        sv_status status =
            sv_builder_add_vertex(builder, (sv_vec3){xyz[3 * k], xyz[3 * k + 1], xyz[3 * k + 2]});
        if (status != SV_OK) {
            return status;
        }
    }
    return sv_builder_add_triangle(builder, corners[0], corners[1], corners[2]);
}

sv_status sv_stl_binary_read(sv_source *source, sv_builder *builder) {
    size_t count = 0;
    sv_status status = count_facets(source, &count);
    if (status == SV_OK) {
        status = sv_builder_reserve(builder, 3 * (uint64_t)count, count);
    }
    for (size_t facet = 0; status == SV_OK && facet < count; facet++) {
        status = read_facet(source, facet, builder);
    }
    return status;
}
