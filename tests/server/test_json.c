/* Reading and writing JSON: the traps of cJSON, and the forms of three.js and Unity. */
#include "base/json_writer.h"
#include "support/suite.h"
#include "json/geometry.h"

#include <inttypes.h>
#include <stdio.h>

static json_document document;
static fault failure;
static buffer text;

static void tear_down(void) {
    json_document_close(&document);
    buffer_free(&text);
}

static json_value open_span(sv_span body) {
    json_document_close(&document);
    failure.code = FAULT_NONE;
    json_document_open(&document, body, &failure);
    return json_root(&document);
}

static json_value open_text(const char *body) {
    return open_span((sv_span){body, strlen(body)});
}

static void assert_refused_at(const char *pointer) {
    ck_assert_int_eq(failure.code, FAULT_INVALID_FIELD);
    ck_assert(failure.has_pointer);
    ck_assert_str_eq(failure.pointer, pointer);
}

static const char *const MALFORMED[] = {"", "{} x", "{\"a\":01}", "{\"a\":\"\xff\"}", "[1,]"};

START_TEST(what_cjson_would_accept_is_malformed) {
    open_text(MALFORMED[_i]);
    ck_assert_int_eq(failure.code, FAULT_MALFORMED_JSON);
}
END_TEST

static const struct {
    const char *body;
    const char *pointer;
} BAD_RAYS[] = {
    {"{\"origin\":[0,0,1],\"direction\":[0,0,0]}", "/direction"},
    {"{\"origin\":[0,1e999,1],\"direction\":[0,0,1]}", "/origin/1"},
    {"{\"origin\":[0,null,1],\"direction\":[0,0,1]}", "/origin/1"},
    {"{\"origin\":[0,0,1,2],\"direction\":[0,0,1]}", "/origin"},
    {"{\"origin\":{\"x\":0,\"y\":0,\"z\":null},\"direction\":[0,0,1]}", "/origin/z"},
    {"{\"origin\":{\"0\":0,\"1\":0,\"2\":0,\"3\":0},\"direction\":[0,0,1]}", "/origin/3"},
    {"{\"Origin\":[0,0,1],\"direction\":[0,0,1]}", "/Origin"},
    {"{\"origin\\u0000x\":[0,0,1],\"direction\":[0,0,1]}", "/origin\x01x"},
    {"{\"origin\":[0,0,1],\"origin\":[0,0,2],\"direction\":[0,0,1]}", "/origin"},
    {"{\"start\":[1,2,3],\"end\":[1,2,3]}", "/end"},
    {"{\"start\":[1,2,3],\"end\":[1,2,4],\"a/b~\":1}", "/a~1b~0"},
    {"{\"ndc\":[0,0]}", "/camera"},
    {"[]", ""},
};

START_TEST(a_bad_ray_is_pointed_at) {
    json_value root = open_text(BAD_RAYS[_i].body);
    sv_pointer pointer;
    json_ray(&root, &pointer);
    assert_refused_at(BAD_RAYS[_i].pointer);
}
END_TEST

static const char *const VECTORS[] = {
    "[1,2,0]",
    "\xEF\xBB\xBF [1,2,0]",
    "{\"x\":1,\"y\":2,\"z\":0}",
    "{\"x\":1,\"y\":2}",
    "{\"0\":1,\"1\":2,\"2\":0}",
    "[1.0000000000000000000000000000000000000000000000000000000000000000000000001,2,0]",
};

START_TEST(a_vector_in_every_form) {
    json_value root = open_text(VECTORS[_i]);
    sv_vec3 vector = json_vec3(&root);
    ck_assert_int_eq(failure.code, FAULT_NONE);
    ASSERT_VEC3(vector, 1, 2, 0, 0);
}
END_TEST

/* Each turns half way round z, and moves 5 along x. */
static const char *const TRANSFORMS[] = {
    "[-1,0,0,0, 0,-1,0,0, 0,0,1,0, 5,0,0,1]",
    "{\"elements\":[-1,0,0,0, 0,-1,0,0, 0,0,1,0, 5,0,0,1]}",
    "{\"position\":[5,0,0],\"rotation\":[0,0,1,0],\"scale\":null}",
    "{\"position\":[5,0,0],\"rotation\":{\"x\":0,\"y\":0,\"z\":1,\"w\":0}}",
    ("{\"position\":[5,0,0],"
     "\"rotation\":{\"isQuaternion\":true,\"_x\":0,\"_y\":0,\"_z\":1,\"_w\":0}}"),
    ("{\"e00\":-1,\"e01\":0,\"e02\":0,\"e03\":5,\"e10\":0,\"e11\":-1,\"e12\":0,\"e13\":0,"
     "\"e20\":0,\"e21\":0,\"e22\":1,\"e23\":0,\"e30\":0,\"e31\":0,\"e32\":0,\"e33\":1}"),
};

START_TEST(a_transform_in_every_form) {
    json_value root = open_text(TRANSFORMS[_i]);
    sv_transform transform = json_transform(&root);
    ck_assert_int_eq(failure.code, FAULT_NONE);
    ASSERT_VEC3(sv_transform_point(&transform, (sv_vec3){1, 2, 3}), 4, -2, 3, 1e-15);
}
END_TEST

START_TEST(a_large_array_is_read_one_element_at_a_time) {
    enum {
        COUNT = 20000
    };
    json_begin_object(&text, NULL);
    json_begin_array(&text, "points");
    for (int i = 0; i < COUNT; i++) {
        json_write_vec3(&text, NULL, (sv_vec3){i, i / 3.0, 0});
    }
    json_write_string(&text, NULL, "no point");
    json_end_array(&text);
    json_end_object(&text);

    json_value root = open_span((sv_span){text.bytes, text.size});
    json_value points = json_member(&root, "points");
    ck_assert_uint_eq(json_count(&points, COUNT + 1), COUNT + 1);
    json_iterator elements = json_elements(&points);
    for (json_value element; json_next(&elements, &element);) {
        sv_vec3 point = json_vec3(&element);
        REQUIRE(element.index == COUNT || point.y == (double)element.index / 3, "a wrong number");
    }
    assert_refused_at("/points/20000");

    failure.code = FAULT_NONE;
    json_count(&points, COUNT);
    ck_assert_int_eq(failure.code, FAULT_TOO_LARGE);
}
END_TEST

/* Padding takes the body over the size up to which it is parsed whole. */
START_TEST(a_body_reads_the_same_whole_and_in_pieces) {
    for (int padding = 0; padding <= 20000; padding += 20000) {
        text.size = 0;
        buffer_append_text(&text, "{\"word\":\"a\\u0000b\",");
        for (int i = 0; i < padding; i++) {
            buffer_append_text(&text, " ");
        }
        buffer_append_text(&text, "\"in\":{\"none\":[],\"point\":[0.1,9007199254740993,5e-324]}}");
        json_value root = open_span((sv_span){text.bytes, text.size});
        json_value in = json_member(&root, "in");
        json_value point = json_member(&in, "point");
        ck_assert(json_is_lazy_array(point.node) == (padding > 0));
        ck_assert_str_eq(json_string(JSON_AT(&root, "word")), "a\001b");
        ck_assert_uint_eq(json_count(JSON_AT(&in, "none"), SIZE_MAX), 0);
        sv_vec3 vector = json_vec3(&point);
        ck_assert(vector.x == 0.1 && vector.y == 9007199254740992.0 && vector.z == 5e-324);
        ck_assert_int_eq(failure.code, FAULT_NONE);
    }
}
END_TEST

START_TEST(a_body_with_too_many_members_is_refused) {
    buffer_append_text(&text, "{\"a\":[]");
    for (int members = 1; members < 200000; members++) {
        buffer_append_text(&text, ",\"a\":0");
    }
    buffer_append_text(&text, "}");
    open_span((sv_span){text.bytes, text.size});
    ck_assert_int_eq(failure.code, FAULT_NONE);

    text.size--;
    buffer_append_text(&text, ",\"a\":0}");
    open_span((sv_span){text.bytes, text.size});
    ck_assert_int_eq(failure.code, FAULT_TOO_LARGE);
}
END_TEST

static const int64_t INTEGERS[] = {
    0, 9, 10, 99, 100, -1, -100, 1234567, 1000000000000000000, INT64_MAX, INT64_MIN};

START_TEST(integers_and_names_of_any_length_are_written) {
    char name[48] = "";
    for (size_t length = 0; length < sizeof name - 1; name[length++] = 'n') {
        char expected[100];
        snprintf(expected, sizeof expected, "\"%s\":%" PRId64, name, INTEGERS[_i]);
        text.size = 0;
        json_write_integer(&text, name, INTEGERS[_i]);
        buffer_append(&text, "", 1);
        ck_assert_str_eq(text.bytes, expected);
    }
}
END_TEST

START_TEST(strings_are_written_as_valid_text) {
    json_begin_object(&text, NULL);
    json_write_string(&text, "a\"[", "袖\n\\\xff{");
    json_write_number(&text, "b", INFINITY);
    json_write_integer(&text, "c", -12);
    json_end_object(&text);
    buffer_append(&text, "", 1);
    ck_assert_str_eq(text.bytes, "{\"a\\\"[\":\"袖\\u000a\\\\\\ufffd{\",\"b\":null,\"c\":-12}");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, tear_down);
    ADD_TABLE_TEST(tests, what_cjson_would_accept_is_malformed, MALFORMED);
    ADD_TABLE_TEST(tests, a_bad_ray_is_pointed_at, BAD_RAYS);
    ADD_TABLE_TEST(tests, a_vector_in_every_form, VECTORS);
    ADD_TABLE_TEST(tests, a_transform_in_every_form, TRANSFORMS);
    tcase_add_test(tests, a_large_array_is_read_one_element_at_a_time);
    tcase_add_test(tests, a_body_reads_the_same_whole_and_in_pieces);
    tcase_add_test(tests, a_body_with_too_many_members_is_refused);
    ADD_TABLE_TEST(tests, integers_and_names_of_any_length_are_written, INTEGERS);
    tcase_add_test(tests, strings_are_written_as_valid_text);
}
