/* Formats that count or close what they hold must notice a cut at any byte. */
#include "formats/text/ascii.h"
#include "support/mesh_files.h"
#include "support/suite.h"

#include <stdlib.h>

static const struct {
    const char *name;
    size_t known_from; /* the bytes that it takes to tell the format */
} SAMPLES[] = {
    {"pocket.ply", 3},
    {"pocket_little_endian.ply", 3},
    {"pocket_big_endian.ply", 3},
    {"pocket.off", 6},
    {"pocket.stl", 5},
    {"pocket_binary.stl", 5},
};

/* Text STL does not count its solids. */
static bool ends_between_solids(sv_span cut) {
    const char *line = span_end(cut);
    while (line > cut.start && (line[-1] == ' ' || line[-1] == '\n')) {
        line--;
    }
    while (line > cut.start && line[-1] != '\n') {
        line--;
    }
    return span_starts_with(span_between(line, span_end(cut)), "endsolid");
}

START_TEST(a_cut_file_is_refused_with_its_place) {
    sv_span sample = load_sample(SAMPLES[_i].name);
    size_t needed = sample.size - (sample.start[sample.size - 1] == '\n');
    for (size_t size = SAMPLES[_i].known_from; size < needed; size++) {
        sv_span cut = {sample.start, size};
        if (ends_between_solids(cut)) {
            continue;
        }
        sv_mesh_data data;
        sv_error error = {0};
        REQUIRE(read_exactly(cut, NULL, &data, &error) == SV_INVALID_MESH &&
                    (error.line > 0 || error.offset >= 0),
                "%s cut to %zu bytes: %s", SAMPLES[_i].name, size, error.message);
    }
    free((char *)sample.start);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, a_cut_file_is_refused_with_its_place, SAMPLES);
}
