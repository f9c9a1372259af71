/* What holds for every format: detection, encodings, limits, damage and exports. */
#include "formats/text/ascii.h"
#include "formats/text/encoding.h"
#include "support/mesh_files.h"
#include "support/random.h"
#include "support/shapes.h"
#include "support/suite.h"

#include <stdlib.h>

/* The same mesh in each: 7 vertices, and 5 triangles from a pentagon and a quad. */
static const char *const SAMPLES[] = {"pocket.obj", "pocket.json"};
enum {
    SAMPLE_COUNT = sizeof SAMPLES / sizeof *SAMPLES
};

/* Those above come first. The others cannot hold all of that mesh, so each is its own reference. */
static const char *const TEXT_SAMPLES[] = {"pocket.obj", "pocket.json",       "pocket.stl",
                                           "pocket.ply", "pocket_strips.ply", "pocket.off"};
static const char *const SAMPLES_TO_DAMAGE[] = {
    "pocket.obj",        "pocket.json",           "pocket.stl", "pocket_binary.stl", "pocket.ply",
    "pocket_strips.ply", "pocket_big_endian.ply", "pocket.off"};

static size_t put_unit(char *at, uint32_t unit, sv_encoding encoding) {
    for (unsigned i = 0; i < encoding.unit_size; i++) {
        at[encoding.big_endian ? encoding.unit_size - 1 - i : i] = (char)(unit >> (8 * i));
    }
    return encoding.unit_size;
}

/* ASCII `text` with other line ends, tabs for spaces, and a Ctrl-Z and NUL at its end. */
static sv_span saved_again(sv_span text, sv_encoding encoding, bool marked, const char *line_end) {
    char *bytes = must_allocate(text.size + 3, 12);
    size_t size = 0;
    if (marked && encoding.unit_size == 1) {
        size = (size_t)(stpcpy(bytes, "\xEF\xBB\xBF") - bytes);
    } else if (marked) {
        size = put_unit(bytes, 0xFEFF, encoding);
    }
    for (size_t i = 0; i < text.size; i++) {
        char same[] = {(char)(text.start[i] == ' ' ? '\t' : text.start[i]), '\0'};
        for (const char *next = same[0] == '\n' ? line_end : same; *next != '\0'; next++) {
            size += put_unit(bytes + size, (unsigned char)*next, encoding);
        }
    }
    size += put_unit(bytes + size, 0x1A, encoding);
    return (sv_span){bytes, size + encoding.unit_size};
}

START_TEST(a_sample_saved_another_way_is_the_same_mesh) {
    static const sv_encoding encodings[] = {
        {1, false}, {2, false}, {2, true}, {4, false}, {4, true}};
    static const char *const line_ends[] = {"\n", "\r\n", "\r", "\r\r\n"};
    sv_span reference = load_sample(TEXT_SAMPLES[_i < SAMPLE_COUNT ? 0 : _i]);
    sv_span sample = load_sample(TEXT_SAMPLES[_i]);
    char *wanted = json_of_file(reference);
    for (int way = 0; way < 5 * 4 * 2; way++) {
        sv_span file = saved_again(sample, encodings[way % 5], way >= 20, line_ends[way % 4]);
        char *found = json_of_file(file);
        ck_assert_str_eq(found, wanted);
        free(found);
        free((char *)file.start);
    }
    free(wanted);
    free((char *)sample.start);
    free((char *)reference.start);
}
END_TEST

#define BYTES(literal)                                                                             \
    { (literal), sizeof(literal) - 1 }
#define REPLACED "\xEF\xBF\xBD"

static const struct {
    sv_encoding encoding;
    sv_span bytes;
    const char *text;
} CONVERSIONS[] = {
    /* A surrogate pair, and half of one: last, first, and before a whole pair. */
    {{2, true}, BYTES("\x52\x4D\xD8\x3E\xDD\xF5\xD8\x3E"), "前🧵" REPLACED},
    {{2, false}, BYTES("\xF5\xDDz\0"), REPLACED "z"},
    {{2, false}, BYTES("\x3E\xD8\x3E\xD8\xF5\xDD"), REPLACED "🧵"},
    /* Part of a unit at the end. */
    {{2, false}, BYTES("z\0\n"), "z"},
    {{2, false}, BYTES("\x3E\xD8\xF5"), REPLACED},
    {{4, true}, BYTES("\0\x01\xF9\xF5\0\0\0"), "🧵"},
    /* Beyond Unicode, half a pair, and a pair in UTF-32. */
    {{4, true}, BYTES("\0\x11\0\0\0\0\xD8\x3E\0\0\0z"), REPLACED REPLACED "z"},
    {{4, false}, BYTES("\x3E\xD8\0\0\xF5\xDD\0\0"), "🧵"},
    /* Windows-1252, and the five bytes that it leaves undefined. */
    {{1, false}, BYTES("\x80 \xC4rmel \x9F"), "€ Ärmel Ÿ"},
    {{1, false}, BYTES("\x81\x8D\x8F\x90\x9Dz"), REPLACED REPLACED REPLACED REPLACED REPLACED "z"},
};

START_TEST(converting_replaces_only_what_is_no_character) {
    char *text = NULL;
    size_t size = 0;
    ck_assert_int_eq(
        sv_utf8_convert(CONVERSIONS[_i].bytes, CONVERSIONS[_i].encoding, &text, &size, NULL),
        SV_OK);
    ck_assert_str_eq(text, CONVERSIONS[_i].text);
    ck_assert_uint_eq(size, strlen(text));
    free(text);
}
END_TEST

START_TEST(a_long_text_is_converted_whole) {
    const size_t count = 50000;
    char *euros = memset(must_allocate(count, 1), 0x80, count);
    char *text = NULL;
    ck_assert_int_eq(sv_utf8_copy((sv_span){euros, count}, &text, NULL), SV_OK);
    ck_assert_uint_eq(strlen(text), 3 * count);
    for (size_t i = 0; i < count; i++) {
        ck_assert(memcmp(text + 3 * i, "€", 3) == 0);
    }
    free(text);
    free(euros);
}
END_TEST

START_TEST(limits_are_inclusive) {
    sv_span sample = load_sample(SAMPLES[_i]);
    sv_mesh_data data;
    sv_read_options few_triangles = {.max_triangles = 4, .max_polygon_corners = 5};
    sv_read_options few_corners = {.max_triangles = 5, .max_polygon_corners = 4};
    sv_read_options enough = {.max_triangles = 5, .max_polygon_corners = 5};
    ck_assert_int_eq(read_exactly(sample, &few_triangles, &data, NULL), SV_TOO_LARGE);
    ck_assert_int_eq(read_exactly(sample, &few_corners, &data, NULL), SV_TOO_LARGE);
    ck_assert_int_eq(read_exactly(sample, &enough, &data, NULL), SV_OK);
    sv_mesh_data_free(&data);
    sv_error error;
    sv_read_options few_vertices = {.max_triangles = 2, .max_polygon_corners = 5};
    ck_assert_int_eq(read_exactly(sample, &few_vertices, &data, &error), SV_TOO_LARGE);
    ck_assert_ptr_nonnull(strstr(error.message, "more than 6 vertices"));
    free((char *)sample.start);
}
END_TEST

static void require_mesh_or_clear_error(sv_span file) {
    sv_mesh_data data;
    sv_error error;
    if (read_exactly(file, NULL, &data, &error) == SV_OK) {
        sv_mesh_destroy(mesh_of(data));
        return;
    }
    sv_span message = span_of(error.message);
    REQUIRE(message.size > 0 && sv_utf8_valid_prefix(message) == message.size, "%s", message.start);
}

START_TEST(a_damaged_sample_gives_a_valid_mesh_or_an_error) {
    static const char damage[] = "\0\n\\/-#\"[]{},.e09 \xC2\xFF";
    sv_span sample = load_sample(SAMPLES_TO_DAMAGE[_i]);
    char *bytes = (char *)sample.start;
    random_source random = {6};
    for (size_t i = 0; i < sample.size; i++) {
        require_mesh_or_clear_error((sv_span){bytes, i});
        char original = bytes[i];
        for (int k = 0; k < 4; k++) {
            bytes[i] = damage[random_below(&random, sizeof damage - 1)];
            require_mesh_or_clear_error(sample);
        }
        bytes[i] = original;
    }
    free(bytes);
}
END_TEST

START_TEST(other_files_are_no_mesh) {
    static const char *const files[] = {
        "Dear all,\nv 2 of the pattern is out.\nf 1\n",
        "V for victory",
        "[section]\n",
        "# a comment\n",
        " \n",
        "Off we go\n",
        "Ply the needle\n",
        "Solidly built\n",
        "3 1 0\n1 0 0\n0 1 0\n1 1 0\n5 1 0\n",
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        must_refuse(files[i], SV_UNKNOWN_FORMAT, -1, "no format that can be read");
    }
    must_refuse("", SV_UNKNOWN_FORMAT, -1, "empty");
}
END_TEST

START_TEST(an_obj_is_found_behind_long_comments) {
    enum {
        LINES = 50000
    };
    char *file = must_allocate(LINES + 2, 8);
    char *end = file;
    for (int i = 0; i < LINES; i++) {
        end = stpcpy(end, "# note\n");
    }
    end = stpcpy(end, "v 0 0 0\n");
    sv_format format;
    ck_assert_int_eq(sv_format_detect(file, (size_t)(end - file), &format, NULL), SV_OK);
    ck_assert_str_eq(sv_format_name(format), "obj");
    free(file);
}
END_TEST

START_TEST(a_named_format_overrides_detection) {
    sv_read_options options = sv_read_default_options();
    options.format = sv_format_from_name("json");
    sv_mesh_data data;
    ck_assert_int_eq(read_exactly(span_of("v 0 0 0\nf 1 1 1"), &options, &data, NULL),
                     SV_INVALID_MESH);
    ck_assert_int_eq(sv_format_from_name("fbx"), SV_FORMAT_UNKNOWN);
}
END_TEST

START_TEST(the_json_export_reads_back_bit_for_bit) {
    sv_mesh_data data = wavy_sheet_data(30);
    data.vertices[0] = (sv_vec3){-0.0, 5e-324, 1.7976931348623157e308};
    sv_span json = must_write(&data, SV_FORMAT_JSON);
    sv_mesh_data again;
    ck_assert_int_eq(read_exactly(json, NULL, &again, NULL), SV_OK);
    ck_assert_uint_eq(again.vertex_count, data.vertex_count);
    ck_assert_uint_eq(again.triangle_count, data.triangle_count);
    ck_assert_mem_eq(again.vertices, data.vertices, data.vertex_count * sizeof(sv_vec3));
    ck_assert_mem_eq(again.triangles, data.triangles, data.triangle_count * sizeof(sv_triangle));
    sv_mesh_data_free(&again);
    sv_mesh_data_free(&data);
    free((char *)json.start);
}
END_TEST

static bool refuse(void *calls, const void *bytes, size_t size) {
    (void)bytes;
    (void)size;
    ++*(int *)calls;
    return false;
}

START_TEST(a_sink_that_refuses_ends_the_export) {
    sv_mesh_data data = grid_data(60, 60);
    int calls = 0;
    sv_sink sink = {refuse, &calls};
    ck_assert_int_eq(sv_write(&data, SV_FORMAT_JSON, sink, NULL), SV_WRITE_FAILED);
    ck_assert_int_eq(sv_write(&data, SV_FORMAT_UNKNOWN, sink, NULL), SV_INVALID_ARGUMENT);
    ck_assert_int_eq(calls, 1);
    sv_mesh_data_free(&data);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, a_sample_saved_another_way_is_the_same_mesh, TEXT_SAMPLES);
    ADD_TABLE_TEST(tests, converting_replaces_only_what_is_no_character, CONVERSIONS);
    tcase_add_test(tests, a_long_text_is_converted_whole);
    tcase_add_loop_test(tests, limits_are_inclusive, 0, SAMPLE_COUNT);
    ADD_TABLE_TEST(tests, a_damaged_sample_gives_a_valid_mesh_or_an_error, SAMPLES_TO_DAMAGE);
    tcase_add_test(tests, other_files_are_no_mesh);
    tcase_add_test(tests, an_obj_is_found_behind_long_comments);
    tcase_add_test(tests, a_named_format_overrides_detection);
    tcase_add_test(tests, the_json_export_reads_back_bit_for_bit);
    tcase_add_test(tests, a_sink_that_refuses_ends_the_export);
}
