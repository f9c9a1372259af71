/* Reading on a system whose C library lacks its gconv modules, as some minimal images do. */
#include "formats/text/ascii.h"
#include "support/suite.h"

#include <selvage/io.h>

#include <errno.h>
#include <iconv.h>

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

/* Takes the place of the C library's function in this program. */
iconv_t iconv_open(const char *tocode, const char *fromcode) {
    (void)tocode;
    (void)fromcode;
    errno = EINVAL;
    return (iconv_t)-1; /* NOLINT(performance-no-int-to-ptr) */
}

static void assert_refused(sv_span file, sv_status status, const char *words) {
    sv_mesh_data data;
    sv_error error;
    ck_assert_int_eq(sv_read(file.start, file.size, NULL, &data, &error), status);
    ck_assert_msg(strstr(error.message, words) != NULL, "%s", error.message);
}

START_TEST(the_error_names_the_encoding) {
    assert_refused((sv_span){"\xFF\xFEv\0", 4}, SV_UNKNOWN_FORMAT, "UTF-16LE, and iconv");
    assert_refused(span_of("g \xC4rmel\n" TRIANGLE), SV_UNKNOWN_FORMAT, "WINDOWS-1252, and iconv");
    assert_refused(span_of("{\"vertices\":[],\"\xC4\":1}"), SV_UNKNOWN_FORMAT, "WINDOWS-1252");
}
END_TEST

START_TEST(a_quote_stops_before_what_cannot_be_converted) {
    assert_refused(span_of(TRIANGLE "v 0 0 12\xB0\n"), SV_INVALID_MESH, "\"12...\"");
}
END_TEST

START_TEST(utf8_needs_no_converter) {
    sv_span file = span_of("g Ärmel\n" TRIANGLE);
    sv_mesh_data data;
    ck_assert_int_eq(sv_read(file.start, file.size, NULL, &data, NULL), SV_OK);
    ck_assert_str_eq(data.parts[0].name, "Ärmel");
    sv_mesh_data_free(&data);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_error_names_the_encoding);
    tcase_add_test(tests, a_quote_stops_before_what_cannot_be_converted);
    tcase_add_test(tests, utf8_needs_no_converter);
}
