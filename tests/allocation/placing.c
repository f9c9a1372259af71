#include "allocation/cases.h"
#include "allocation/sweep.h"
#include "support/sewn.h"

#include <selvage/placing.h>

static sv_status fold(const void *garment, digest *answer, sv_error *error) {
    sv_transform transforms[2];
    bool folded = false;
    sv_status status = sv_fold_garment(garment, NULL, NULL, transforms, &folded, error);
    if (status == SV_OK) {
        digest_add(answer, transforms[1].matrix, 16, sizeof(double));
    }
    return status;
}

START_TEST(folding) {
    static sewing_table table;
    table_add_pair(&table, 2, 3);
    sv_garment garment = table_garment(&table);
    sweep(fold, &garment);
    table_clear(&table);
}
END_TEST

static sv_status check(const void *context, digest *answer, sv_error *error) {
    const sv_garment *garment = context;
    sv_seam_reach reach = SV_SEAM_WITHIN_REACH;
    sv_status status = sv_garment_check_placing(garment, garment->panels, NULL, &reach, error);
    if (status == SV_OK) {
        digest_add(answer, &reach, 1, sizeof reach);
    }
    return status;
}

START_TEST(checking_the_places) {
    static sewing_table table;
    table_add_pair(&table, 2, 3);
    sv_garment garment = table_garment(&table);
    sweep(check, &garment);
    table_clear(&table);
}
END_TEST

static sv_status place(const void *context, digest *answer, sv_error *error) {
    const sv_panel *panels = context;
    sv_placing_options *options = NULL;
    sv_transform transform;
    sv_status status = sv_placing_options_create(&options, error);
    if (status == SV_OK) {
        status = sv_place_on_body(&panels[0], &panels[1], (sv_vec3){3, 3, 0}, options, &transform,
                                  error);
    }
    if (status == SV_OK) {
        digest_add(answer, transform.matrix, 16, sizeof(double));
    }
    sv_placing_options_destroy(options);
    return status;
}

/* The body leans, so that its upper half is in the panel's way. */
START_TEST(placing_on_a_body) {
    static sewing_table table;
    table_add_grid(&table, 1, 1, (sv_vec2){4, 4}, 0);
    table_add_grid(&table, 6, 6, (sv_vec2){6, 6}, 0);
    sv_transform_from_parts((sv_vec3){0}, (sv_quaternion){0.1, 0, 0, 1}, (sv_vec3){1, 1, 1},
                            &table.panels[1].transform, NULL);
    sweep(place, table.panels);
    table_clear(&table);
}
END_TEST

void add_placing_sweeps(TCase *tests) {
    tcase_add_test(tests, folding);
    tcase_add_test(tests, checking_the_places);
    tcase_add_test(tests, placing_on_a_body);
}
