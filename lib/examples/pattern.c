/* Reads a sewing pattern, meshes its pieces, and lists its panels and seams. Give it a DXF, SVG or
 * GarmentCode file, or nothing for a skirt of two panels.
 *
 *     cc -Ilib/include lib/examples/pattern.c -Lbuild -lselvage-io -lselvage -o pattern */
#include <selvage/pattern.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char SKIRT[] =
    "{\"properties\": {\"units_in_meter\": 100}, \"pattern\": {\"panels\": {"
    "\"front\": {\"translation\": [0, 50, 20],"
    "  \"vertices\": [[-32, 0], [32, 0], [20, 50], [-20, 50]],"
    "  \"edges\": [{\"endpoints\": [0, 1]}, {\"endpoints\": [1, 2]},"
    "            {\"endpoints\": [2, 3]}, {\"endpoints\": [3, 0]}]},"
    "\"back\": {\"translation\": [0, 50, -20], \"rotation\": [0, 180, 0],"
    "  \"vertices\": [[-30, 0], [30, 0], [18, 50], [-18, 50]],"
    "  \"edges\": [{\"endpoints\": [0, 1]}, {\"endpoints\": [1, 2]},"
    "            {\"endpoints\": [2, 3]}, {\"endpoints\": [3, 0]}]}},"
    "\"stitches\": [[{\"panel\": \"front\", \"edge\": 1}, {\"panel\": \"back\", \"edge\": 3}],"
    "             [{\"panel\": \"front\", \"edge\": 3}, {\"panel\": \"back\", \"edge\": 1}]]}}";

/* The library opens no files. NULL when this one cannot be read. */
static char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        return NULL;
    }
    long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *bytes = length >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)length + 1) : NULL;
    *size = bytes != NULL ? fread(bytes, 1, (size_t)length, file) : 0;
    fclose(file);
    return bytes;
}

static const sv_piece *piece_of(const sv_pattern *pattern, uint32_t panel) {
    return sv_pattern_piece(pattern, sv_pattern_panel_piece(pattern, panel));
}

static void print_pattern(const sv_pattern *pattern) {
    uint32_t count;
    const sv_panel *panels = sv_pattern_panels(pattern, &count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t corners;
        uint32_t notches;
        sv_piece_corners(piece_of(pattern, i), &corners);
        sv_piece_notches(piece_of(pattern, i), &notches);
        printf("%s: %.1f square cm, %u corners, %u notches\n", sv_piece_name(piece_of(pattern, i)),
               sv_mesh_get_analysis(panels[i].mesh)->area, corners, notches);
    }
    const sv_seam *seams = sv_pattern_seams(pattern, &count);
    for (uint32_t i = 0; i < count; i++) {
        const sv_seam_list *a = seams[i].a.lists;
        const sv_seam_list *b = seams[i].b.lists;
        printf("seam of %.1f cm: %u edges of %s to %u of %s\n",
               sv_edge_list_length(&panels[a->panel], &a->run), a->run.count,
               sv_piece_name(piece_of(pattern, a->panel)), b->run.count,
               sv_piece_name(piece_of(pattern, b->panel)));
    }
    for (uint32_t i = 0; i < sv_pattern_warning_count(pattern); i++) {
        printf("warning: %s\n", sv_pattern_warning_detail(pattern, i));
    }
}

int main(int argc, char **argv) {
    size_t size = strlen(SKIRT);
    char *file = argc > 1 ? read_file(argv[1], &size) : NULL;
    if (argc > 1 && file == NULL) {
        perror(argv[1]);
        return EXIT_FAILURE;
    }
    sv_pattern *pattern;
    sv_error error;
    sv_status status =
        sv_pattern_read(file != NULL ? file : SKIRT, size, NULL, NULL, &pattern, &error);
    free(file);
    if (status != SV_OK) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    print_pattern(pattern);
    sv_pattern_destroy(pattern);
    return EXIT_SUCCESS;
}
