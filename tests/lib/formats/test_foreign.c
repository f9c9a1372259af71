/* Files that are refused by name, and files that must not be. */
#include "support/mesh_files.h"
#include "support/random.h"
#include "support/suite.h"

#include <string.h>

#define BYTES(literal)                                                                             \
    { (literal), sizeof(literal) - 1 }

static const struct {
    sv_span start;
    const char *name, *fix;
} FILES[] = {
    {BYTES("Kaydara FBX Binary  \0\x1A\0"), "binary FBX", "GLB"},
    {BYTES("\xEF\xBB\xBF; FBX 7.4.0 project file\r\n"), "text FBX", "GLB"},
    {BYTES("; made by a script\nFBXHeaderExtension: {\n"), "text FBX", "GLB"},
    {BYTES("#usda 1.0\n"), "USDA", "GLB"},
    {BYTES("PXR-USDC\0"), "USDC", "GLB"},
    {BYTES("PK\3\4\x14\0scene.usdc"), "USDZ", "GLB"},
    {BYTES("PK\3\4\x14\0"
           "3D/3dmodel.model"),
     "3MF", "GLB"},
    {BYTES("PK\3\4\nv 0 0 0\n"), "ZIP", "unpack"},
    {BYTES("BLENDER-v306"), ".blend", "GLB"},
    {BYTES("\x28\xB5\x2F\xFD\0"), ".blend", "GLB"},
    {BYTES("\x1F\x8B\x08\0"), ".blend", "Content-Encoding: gzip"},
    {BYTES("<?xml version=\"1.0\"?>\n<COLLADA>"), "COLLADA", "GLB"},
    {BYTES("\n<!DOCTYPE html>\n<html>"), "web page", "raw"},
    {BYTES("ISO-10303-21;\nHEADER;"), "STEP", "STL"},
    {BYTES("MM\x10\0\0\0\2\0\x0A\0\0\0"), "3DS", "GLB"},
    {BYTES("  0\r\nSECTION\r\n"), "DXF", "STL"},
    {BYTES("\x89PNG\r\n\x1A\n"), "PNG", "mesh"},
    {BYTES("\xFF\xD8\xFF\xE0"), "JPEG", "mesh"},
    {BYTES("{\\rtf1 v 0 0 0}"), "RTF", "plain text"},
    {BYTES("version https://git-lfs.github.com/spec/v1\n"), "Git LFS", "pull"},
};

START_TEST(a_known_format_is_named_with_its_mend) {
    sv_mesh_data data;
    sv_error error;
    ck_assert_int_eq(read_exactly(FILES[_i].start, NULL, &data, &error), SV_UNKNOWN_FORMAT);
    REQUIRE(strstr(error.message, FILES[_i].name) != NULL &&
                strstr(error.message, FILES[_i].fix) != NULL,
            "%s", error.message);
}
END_TEST

START_TEST(an_obj_may_mention_other_formats) {
    must_read_as("# FBX BLENDER <COLLADA solid ply OFF\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
                 "\"triangles\":[[0,1,2]]");
}
END_TEST

START_TEST(noise_and_zeros_are_no_binary_stl) {
    char bytes[1000] = {0};
    random_source random = {4};
    for (int round = 0; round < 200; round++) {
        sv_format format;
        REQUIRE(sv_format_detect(bytes, sizeof bytes, &format, NULL) == SV_UNKNOWN_FORMAT,
                "round %d passed for %s", round, sv_format_name(format));
        for (size_t i = 84; i < sizeof bytes; i++) {
            bytes[i] = (char)random_below(&random, 256);
        }
    }
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, a_known_format_is_named_with_its_mend, FILES);
    tcase_add_test(tests, an_obj_may_mention_other_formats);
    tcase_add_test(tests, noise_and_zeros_are_no_binary_stl);
}
