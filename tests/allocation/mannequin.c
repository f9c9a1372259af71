#include "allocation/cases.h"
#include "allocation/sweep.h"

#include <selvage/mannequin.h>

static sv_status generate(const void *unused, digest *answer, sv_error *error) {
    (void)unused;
    sv_mannequin_options *options = NULL;
    sv_mesh_data data;
    sv_status status = sv_mannequin_options_create(SV_UNIT_CENTIMETRE, &options, error);
    if (status == SV_OK) {
        status = sv_mannequin_generate(options, &data, error);
    }
    if (status == SV_OK) {
        digest_add_mesh_data(answer, &data);
        sv_mesh_data_free(&data);
    }
    sv_mannequin_options_destroy(options);
    return status;
}

START_TEST(generating_a_mannequin) {
    sweep(generate, NULL);
}
END_TEST

void add_mannequin_sweeps(TCase *tests) {
    tcase_add_test(tests, generating_a_mannequin);
}
