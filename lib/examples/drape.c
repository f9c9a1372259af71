/* Dresses the mannequin in a design that has placements and stitches, and saves the worn garment
 * as a GLB file in metres. With no arguments it drapes a coarse skirt, and saves nothing.
 *
 *     cc -Ilib/include lib/examples/drape.c -Lbuild -lselvage-io -lselvage -o drape
 *     ./drape api/examples/t-shirt.json t-shirt.glb */
#include <selvage/drape.h>
#include <selvage/io.h>
#include <selvage/mannequin.h>
#include <selvage/pattern.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char SKIRT[] =
    "{\"properties\": {\"units_in_meter\": 100}, \"pattern\": {\"panels\": {"
    "\"front\": {\"translation\": [0, 62, 18],"
    "  \"vertices\": [[-36, 0], [36, 0], [21, 45], [-21, 45]],"
    "  \"edges\": [{\"endpoints\": [0, 1]}, {\"endpoints\": [1, 2]},"
    "            {\"endpoints\": [2, 3]}, {\"endpoints\": [3, 0]}]},"
    "\"back\": {\"translation\": [0, 62, -18], \"rotation\": [0, 180, 0],"
    "  \"vertices\": [[-36, 0], [36, 0], [21, 45], [-21, 45]],"
    "  \"edges\": [{\"endpoints\": [0, 1]}, {\"endpoints\": [1, 2]},"
    "            {\"endpoints\": [2, 3]}, {\"endpoints\": [3, 0]}]}},"
    "\"stitches\": [[{\"panel\": \"front\", \"edge\": 1}, {\"panel\": \"back\", \"edge\": 3}],"
    "             [{\"panel\": \"front\", \"edge\": 3}, {\"panel\": \"back\", \"edge\": 1}]]}}";

static sv_error error;

/* A longer-lived program would free what it holds, and go on. */
static void require(sv_status status) {
    if (status != SV_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static void require_file(bool has_worked, const char *path) {
    if (!has_worked) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}

/* Patterns are converted to centimetres, and meshed at 2 cm unless the options say otherwise. */
static sv_pattern *read_design(const char *path) {
    FILE *file = fopen(path, "rb");
    require_file(file != NULL && fseek(file, 0, SEEK_END) == 0, path);
    long length = ftell(file);
    require_file(length >= 0 && fseek(file, 0, SEEK_SET) == 0, path);
    size_t size = (size_t)length;
    char *bytes = malloc(size + 1);
    require_file(bytes != NULL && fread(bytes, 1, size, file) == size, path);
    fclose(file);
    sv_pattern *pattern;
    require(sv_pattern_read(bytes, size, NULL, NULL, &pattern, &error));
    free(bytes);
    return pattern;
}

static sv_pattern *read_skirt(void) {
    sv_pattern_options *options;
    sv_pattern *pattern;
    require(sv_pattern_options_create(&options, &error));
    sv_pattern_options_set_spacing(options, 5);
    require(sv_pattern_read(SKIRT, strlen(SKIRT), options, NULL, &pattern, &error));
    sv_pattern_options_destroy(options);
    return pattern;
}

static sv_mesh *make_mannequin(void) {
    sv_mannequin_options *options;
    sv_mesh_data data;
    sv_mesh *mesh;
    require(sv_mannequin_options_create(SV_UNIT_CENTIMETRE, &options, &error));
    require(sv_mannequin_generate(options, &data, &error));
    require(sv_mesh_adopt(&data, NULL, &mesh, &error));
    sv_mannequin_options_destroy(options);
    return mesh;
}

static sv_drape *dress(const sv_mesh *body, const sv_pattern *pattern) {
    sv_garment garment = {0};
    garment.panels = sv_pattern_panels(pattern, &garment.panel_count);
    garment.seams = sv_pattern_seams(pattern, &garment.seam_count);
    sv_drape_options *options;
    sv_drape *drape;
    require(sv_drape_options_create(SV_UNIT_CENTIMETRE, &options, &error));
    sv_drape_options_set_body(options, &(sv_panel){body, sv_transform_identity()});
    require(sv_drape_garment(&garment, options, NULL, &drape, &error));
    sv_drape_options_destroy(options);
    return drape;
}

static void print_report(const sv_drape *drape) {
    printf("%s, with %u vertices inside the body and %u warnings\n",
           sv_drape_is_settled(drape) ? "settled" : "not settled",
           sv_drape_count_inside_body(drape), sv_drape_warning_count(drape));
    for (uint32_t i = 0; i < sv_drape_warning_count(drape); i++) {
        printf("warning: %s\n", sv_drape_warning_detail(drape, i));
    }
}

static bool write_to_file(void *file, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, file) == size;
}

static void save(sv_drape *drape, const char *path) {
    sv_mesh_options by_index = {.weld.mode = SV_WELD_NONE};
    sv_mesh *mesh;
    sv_write_options *options;
    require(sv_mesh_adopt(&sv_drape_sewn(drape)->data, &by_index, &mesh, &error));
    require(sv_write_options_create(&options, &error));
    sv_write_options_set_normals(options, true);
    sv_write_options_set_scale(options, sv_unit_metres(SV_UNIT_CENTIMETRE));
    FILE *file = fopen(path, "wb");
    require_file(file != NULL, path);
    require(
        sv_write_mesh(mesh, SV_FORMAT_GLB, options, NULL, (sv_sink){write_to_file, file}, &error));
    require_file(fclose(file) == 0, path);
    sv_write_options_destroy(options);
    sv_mesh_destroy(mesh);
}

int main(int argc, char **argv) {
    sv_pattern *pattern = argc > 1 ? read_design(argv[1]) : read_skirt();
    sv_mesh *body = make_mannequin();
    sv_drape *drape = dress(body, pattern);
    print_report(drape);
    if (argc > 2) {
        save(drape, argv[2]);
    }
    sv_drape_destroy(drape);
    sv_mesh_destroy(body);
    sv_pattern_destroy(pattern);
    return EXIT_SUCCESS;
}
