/* What may never change a drape's result: the build, the threads, and preparing its body. The build
 * for TSan has no vector intrinsics, so it also checks the portable code. */
#include "support/fitting.h"
#include "support/lender.h"
#include "support/suite.h"

#include <inttypes.h>
#include <string.h>

static fitting room;

/* It is large enough to be divided between threads. A second layer gives it contacts. */
static void start(void) {
    fitting_start(&room, SV_UNIT_METRE);
    fitting_add_skirt(&room, 28, 7, 0.6);
    fitting_add_panel(&room, patch_data(4, 4, (sv_vec3){-0.07, 0.9, 0.12}, (sv_vec3){0.16, 0, 0},
                                        (sv_vec3){0, -0.3, 0.25}));
    fitting_pin(&room, (table_span){2, 0, 4}, SV_PIN_PLACE);
    fitting_set_body(&room, cone_data());
}

static void finish(void) {
    fitting_clear(&room);
}

/* FNV-1a, over each number's bytes from the lowest. */
static uint64_t hash_of_vertices(const sv_mesh_data *data) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (uint32_t v = 0; v < data->vertex_count; v++) {
        uint64_t words[3];
        memcpy(words, &data->vertices[v], sizeof words);
        for (size_t byte = 0; byte < sizeof words; byte++) {
            hash = (hash ^ (words[byte / 8] >> byte % 8 * 8 & 0xFF)) * UINT64_C(0x100000001b3);
        }
    }
    return hash;
}

/* Any change to the solver changes this. No compiler, optimisation level or processor may. */
static const uint64_t SKIRT_HASH = UINT64_C(0xbb4a6aa7de3dcbfa);

static void require_the_pinned_skirt(void) {
    fitting_drape(&room);
    uint64_t hash = hash_of_vertices(room.worn);
    REQUIRE(hash == SKIRT_HASH, "the hash is now 0x%016" PRIx64, hash);
}

START_TEST(a_skirt_has_the_same_bits_in_every_build) {
    require_the_pinned_skirt();
    ck_assert_str_eq(fitting_warnings(&room), "");
}
END_TEST

static const helper_timing TIMINGS[] = {HELPERS_ALONGSIDE, HELPERS_LATE};

START_TEST(borrowed_threads_change_no_bit) {
    test_lender lender = {MAX_LENT_THREADS, TIMINGS[_i], 0};
    room.job = job_with_lender(&lender);
    require_the_pinned_skirt();
    ck_assert_uint_gt(lender.loans, 100);
}
END_TEST

static sv_drape_body *prepare_body(void) {
    sv_drape_body *body;
    ck_assert_int_eq(sv_drape_body_prepare(room.options, NULL, &body, NULL), SV_OK);
    sv_drape_options_set_prepared_body(room.options, body);
    return body;
}

START_TEST(a_prepared_body_changes_no_bit_and_outlives_its_mesh) {
    sv_drape_body *body = prepare_body();
    ck_assert_uint_gt(sv_drape_body_memory(body), sv_mesh_get_data(room.body)->vertex_count * 24);
    sv_mesh_destroy(room.body);
    room.body = NULL;
    require_the_pinned_skirt();
    sv_drape_body_destroy(body);
}
END_TEST

START_TEST(a_body_serves_only_what_it_was_prepared_for) {
    sv_drape_body *body = prepare_body();
    ck_assert_int_eq(sv_drape_options_set_up(room.options, (sv_vec3){0, 0, 1}, NULL), SV_OK);
    ck_assert_int_eq(fitting_try(&room), SV_INVALID_ARGUMENT);
    ck_assert_ptr_nonnull(strstr(room.table.error.message, "another unit or up"));
    sv_drape_body *none;
    ck_assert_int_eq(sv_drape_body_prepare(room.options, NULL, &none, NULL), SV_INVALID_ARGUMENT);
    ck_assert_ptr_null(none);
    sv_drape_body_destroy(body);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, start, finish);
    tcase_add_test(tests, a_skirt_has_the_same_bits_in_every_build);
    ADD_TABLE_TEST(tests, borrowed_threads_change_no_bit, TIMINGS);
    tcase_add_test(tests, a_prepared_body_changes_no_bit_and_outlives_its_mesh);
    tcase_add_test(tests, a_body_serves_only_what_it_was_prepared_for);
}
