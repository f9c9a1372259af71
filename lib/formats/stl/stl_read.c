/* Both forms of STL. The word "solid" does not tell them apart: binary headers have it too. */
#include "formats/codec/codec.h"
#include "formats/text/encoding.h"
#include "formats/text/scanner.h"
#include "geometry/base/fail.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Binary STL: 80 free bytes, a count, and facets of a normal, three corners and two spare bytes.
 * It has no signature, so it is told by its size, or by facets that look like geometry. */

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

static bool looks_binary(const sv_source *source) {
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

static sv_status read_binary_facet(const sv_source *source, size_t facet, sv_builder *builder) {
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

static sv_status read_binary(sv_source *source, sv_builder *builder) {
    size_t count = 0;
    sv_status status = count_facets(source, &count);
    if (status == SV_OK) {
        status = sv_builder_reserve(builder, 3 * (uint64_t)count, count);
    }
    for (size_t facet = 0; status == SV_OK && facet < count; facet++) {
        status = read_binary_facet(source, facet, builder);
    }
    return status;
}

/* Text STL, and the choice between it and binary. Each named solid is a part; normals are skipped,
 * since the corners' order gives them. */

enum {
    SNIFFED_SIZE = 1024
};

typedef struct stl_reader {
    sv_scanner scanner;
    sv_builder *builder;
    char name[SV_MAX_NAME_SIZE + SV_UTF8_MAX_SIZE]; /* the builder cuts it between characters */
    size_t name_size;
    uint32_t solid_start;
    bool is_closed; /* no facet or solid has begun since an "endsolid" */
} stl_reader;

static sv_scanner start_scanner(const sv_source *source) {
    sv_scanner scanner = sv_scanner_start(source);
    scanner.hash_comments = true;
    return scanner;
}

/* On whatever line it is; empty at the end of the file. */
static sv_span next_word(sv_scanner *scanner) {
    sv_scan_line(scanner);
    return sv_scan_word(scanner);
}

static bool starts_with_keyword(sv_span word, const char *keyword) {
    size_t size = strlen(keyword);
    return word.size >= size && span_is_keyword((sv_span){word.start, size}, keyword);
}

/* Takes `keyword`, also written as two words, like "end loop". */
static bool take(sv_scanner *scanner, const char *keyword) {
    sv_scan_line(scanner);
    sv_scanner ahead = *scanner;
    size_t matched = 0;
    for (const char *letter = keyword; *letter != '\0'; letter++, matched++) {
        if (matched >= 3 && ahead.at < ahead.end && !ascii_is_letter(*ahead.at)) {
            sv_scan_has_word(&ahead);
        }
        if (ahead.at == ahead.end || ascii_lower(*ahead.at++) != *letter) {
            return false;
        }
    }
    *scanner = ahead;
    return true;
}

static bool starts_facet(sv_scanner scanner) {
    return take(&scanner, "facet") && (take(&scanner, "normal") || take(&scanner, "outerloop"));
}

static sv_span sniffed(sv_span text) {
    return (sv_span){text.start, text.size < SNIFFED_SIZE ? text.size : SNIFFED_SIZE};
}

static bool shows_facet(const sv_source *source) {
    sv_scanner scanner = sv_scanner_start(source);
    scanner.end = span_end(sniffed(source->text));
    while (!starts_facet(scanner)) {
        if (next_word(&scanner).size == 0) {
            return false;
        }
    }
    return true;
}

bool sv_stl_detect(const sv_source *source) {
    sv_scanner scanner = start_scanner(source);
    if (looks_binary(source) || starts_facet(scanner)) {
        return true;
    }
    sv_span first = next_word(&scanner);
    return span_is_keyword(first, "solid") ||
           (starts_with_keyword(first, "solid") && shows_facet(source));
}

static sv_status fail_word(sv_scanner *scanner, const char *what, const char *expected) {
    sv_scan_line(scanner);
    sv_scan_describe_word(scanner, scanner->at, what, expected);
    return SV_INVALID_MESH;
}

/* The rest of the line, with single spaces. Some files are one line, so a facet ends it too. */
static void read_name(stl_reader *stl) {
    sv_scanner *scanner = &stl->scanner;
    stl->name_size = 0;
    scanner->hash_comments = false;
    while (sv_scan_has_word(scanner) && !starts_facet(*scanner)) {
        sv_span word = sv_scan_word(scanner);
        if (stl->name_size > 0 && stl->name_size < sizeof stl->name) {
            stl->name[stl->name_size++] = ' ';
        }
        size_t room = sizeof stl->name - stl->name_size;
        size_t size = word.size < room ? word.size : room;
        memcpy(stl->name + stl->name_size, word.start, size);
        stl->name_size += size;
    }
    scanner->hash_comments = true;
}

static sv_status end_solid(stl_reader *stl) {
    uint32_t first = stl->solid_start;
    stl->solid_start = stl->builder->data.triangle_count;
    if (stl->solid_start == first || stl->name_size == 0) {
        return SV_OK;
    }
    return sv_builder_add_part(stl->builder, (sv_span){stl->name, stl->name_size}, first,
                               stl->solid_start - first);
}

static sv_status read_vertex(stl_reader *stl) {
    static const char *const names[3] = {"a vertex's x", "a vertex's y", "a vertex's z"};
    double xyz[3];
    for (int i = 0; i < 3; i++) {
        sv_scanner ahead = stl->scanner;
        if (!sv_scan_has_word(&ahead) && sv_scan_line(&ahead) && !ascii_is_letter(*ahead.at)) {
            stl->scanner = ahead;
        }
        sv_status status = sv_scan_double(&stl->scanner, names[i], &xyz[i]);
        if (status != SV_OK) {
            return status;
        }
    }
    sv_corner corner = {stl->builder->data.vertex_count, SV_NONE};
    sv_status status = sv_builder_add_vertex(stl->builder, (sv_vec3){xyz[0], xyz[1], xyz[2]});
    return status == SV_OK ? sv_builder_add_corner(stl->builder, corner) : status;
}

/* Its numbers may be missing, or NaN in any spelling. */
static void skip_normal(sv_scanner *scanner) {
    take(scanner, "normal");
    for (int i = 0; i < 3 && sv_scan_line(scanner); i++) {
        int first = ascii_lower(*scanner->at);
        if (first == 'o' || first == 'v') {
            return;
        }
        sv_scan_word(scanner);
    }
}

static bool starts_keyword(sv_scanner scanner) {
    return take(&scanner, "endfacet") || take(&scanner, "facet") || take(&scanner, "vertex") ||
           take(&scanner, "endsolid") || take(&scanner, "solid");
}

/* Some exporters write more after "endloop" and "endfacet". A keyword ends that, as some files are
 * one line. */
static void skip_remark(sv_scanner *scanner) {
    while (sv_scan_has_word(scanner) && !starts_keyword(*scanner)) {
        sv_scan_word(scanner);
    }
}

static sv_status read_facet(stl_reader *stl) {
    sv_scanner *scanner = &stl->scanner;
    skip_normal(scanner);
    take(scanner, "outerloop");
    uint32_t corners = 0;
    for (; take(scanner, "vertex"); corners++) {
        sv_status status = read_vertex(stl);
        if (status != SV_OK) {
            return status;
        }
    }
    if (corners < 3) {
        return fail_word(scanner, "the start of a facet's next corner", "\"vertex\"");
    }
    if (take(scanner, "endloop")) {
        skip_remark(scanner);
    }
    if (!take(scanner, "endfacet")) {
        return fail_word(scanner, "the end of a facet", "\"endloop\" and \"endfacet\"");
    }
    skip_remark(scanner);
    return sv_builder_end_polygon(stl->builder);
}

static sv_status read_statement(stl_reader *stl) {
    sv_scanner *scanner = &stl->scanner;
    if (take(scanner, "facet")) {
        stl->is_closed = false;
        return read_facet(stl);
    }
    bool opens = take(scanner, "solid");
    if (opens || take(scanner, "endsolid")) {
        sv_status status = end_solid(stl);
        read_name(stl);
        stl->name_size = opens ? stl->name_size : 0;
        stl->is_closed = !opens;
        return status;
    }
    if (take(scanner, "color")) {
        sv_scan_skip_line(scanner);
        return SV_OK;
    }
    return fail_word(scanner, "the next keyword", "\"facet\", \"endsolid\" or \"solid\"");
}

/* Text has no count, so only the last "endsolid" shows that the file is whole. */
static sv_status read_text(const sv_source *source, sv_builder *builder) {
    stl_reader stl = {.scanner = start_scanner(source), .builder = builder};
    while (sv_scan_line(&stl.scanner)) {
        sv_status status = read_statement(&stl);
        if (status == SV_TOO_LARGE) {
            sv_source_locate(source, stl.scanner.at);
        }
        if (status != SV_OK) {
            return status;
        }
    }
    if (builder->data.triangle_count == 0) {
        return SV_FAIL_AT(source, stl.scanner.at,
                          "the file has no triangle; is it cut short, or was nothing selected for "
                          "the export?");
    }
    if (!stl.is_closed) {
        return SV_FAIL_AT(source, stl.scanner.at,
                          "the file ends without \"endsolid\", so it looks cut short; send all of "
                          "it, or add that line if it is whole");
    }
    return SV_OK;
}

sv_status sv_stl_read(sv_source *source, sv_builder *builder) {
    sv_span start = sniffed(source->bytes);
    bool has_nul = source->converted == NULL && memchr(start.start, '\0', start.size) != NULL;
    bool is_binary = looks_binary(source) || (has_nul && !shows_facet(source));
    return is_binary ? read_binary(source, builder) : read_text(source, builder);
}
