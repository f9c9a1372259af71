/* Makes a mannequin in centimetres and, if it is given a path, saves it as a GLB file. With no
 * measurements, that file is api/examples/mannequin.glb.
 *
 *     cc -Ilib/include lib/examples/mannequin.c -Lbuild -lselvage-io -lselvage -o mannequin
 *     ./mannequin [FILE [HEIGHT [CHEST [WAIST [HIPS]]]]] */
#include <selvage/io.h>
#include <selvage/mannequin.h>

#include <stdio.h>
#include <stdlib.h>

static sv_status make(char **measurements, int count, sv_mesh **mesh, sv_error *error) {
    sv_mannequin_options *options;
    sv_status status = sv_mannequin_options_create(SV_UNIT_CENTIMETRE, &options, error);
    for (int i = 0; status == SV_OK && i < count; i++) {
        double length = strtod(measurements[i], NULL);
        status = sv_mannequin_options_set(options, (sv_measurement)i, length, error);
    }
    sv_mesh_data data;
    if (status == SV_OK) {
        status = sv_mannequin_generate(options, &data, error);
    }
    sv_mannequin_options_destroy(options);
    return status == SV_OK ? sv_mesh_adopt(&data, NULL, mesh, error) : status;
}

static bool write_to_file(void *file, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, file) == size;
}

static bool save(const sv_mesh *mesh, const char *path) {
    FILE *file = fopen(path, "wb");
    if (file == NULL) {
        return false;
    }
    sv_sink sink = {write_to_file, file};
    sv_status status = sv_write(sv_mesh_get_data(mesh), SV_FORMAT_GLB, sink, NULL);
    return fclose(file) == 0 && status == SV_OK;
}

int main(int argc, char **argv) {
    sv_mesh *mesh;
    sv_error error;
    if (make(argc > 2 ? &argv[2] : NULL, argc - 2, &mesh, &error) != SV_OK) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    const sv_mesh_analysis *analysis = sv_mesh_get_analysis(mesh);
    printf("%.1f cm tall, with %u triangles and %u openings\n", analysis->bounds.max.y,
           analysis->topology.triangles, analysis->topology.boundary_loops);
    bool has_failed = argc > 1 && !save(mesh, argv[1]);
    if (has_failed) {
        perror(argv[1]);
    }
    sv_mesh_destroy(mesh);
    return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
