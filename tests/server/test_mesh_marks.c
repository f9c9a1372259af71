/* The stored form of a piece's marks. */
#include "store/encoding/mesh_encoding.h"
#include "support/suite.h"

static uint32_t corners[] = {0, 3, 2};
static uint32_t line_sizes[] = {2, 1};
static sv_vec3 points[] = {{1, 2, 0}, {3, 4, 0}, {5, 0.1, 0}};
static const mesh_marks MARKS = {.corners = corners,
                                 .corner_count = 3,
                                 .grain = {0.6, 0.8},
                                 .line_sizes = line_sizes,
                                 .line_count = 2,
                                 .points = points,
                                 .point_count = 3};

/* Writes the record of a mesh with these marks, and reads it into `read`. */
static fault_code round_trip(mesh_marks marks, uint32_t vertex_count, mesh_record *read) {
    buffer row = {0};
    row_begin(&row);
    mesh_record_encode(&(mesh_record){.vertex_count = vertex_count, .marks = &marks}, &row);
    fault fault = {.code = FAULT_NONE};
    sql_value value;
    ck_assert(row_seal(&row, &value, &fault));
    row_reader reader = row_open(value);
    mesh_record_decode(&reader, read);
    row_finish(&reader, "mesh", &fault);
    buffer_free(&row);
    return fault.code;
}

START_TEST(marks_are_read_back) {
    mesh_record record;
    ck_assert_int_eq(round_trip(MARKS, 4, &record), FAULT_NONE);
    ck_assert_uint_eq(mesh_marks_bytes(record.marks), mesh_marks_bytes(&MARKS));
    ck_assert_mem_eq(record.marks->corners, corners, sizeof corners);
    ck_assert_mem_eq(record.marks->line_sizes, line_sizes, sizeof line_sizes);
    ck_assert_mem_eq(record.marks->points, points, sizeof points);
    ck_assert_double_eq(record.marks->grain.y, 0.8);
    mesh_record_free(&record);
}

START_TEST(a_corner_that_is_no_vertex_is_damage) {
    mesh_record record;
    ck_assert_int_eq(round_trip(MARKS, 3, &record), FAULT_STORE_DAMAGED);
    mesh_record_free(&record);
}

START_TEST(lines_that_lack_points_are_damage) {
    mesh_marks marks = MARKS;
    marks.point_count = 2;
    mesh_record record;
    ck_assert_int_eq(round_trip(marks, 4, &record), FAULT_STORE_DAMAGED);
    mesh_record_free(&record);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, marks_are_read_back);
    tcase_add_test(tests, a_corner_that_is_no_vertex_is_damage);
    tcase_add_test(tests, lines_that_lack_points_are_damage);
}
