#include "formats/patterns/svg/svg_joining.h"

#include "formats/patterns/dxf/chains.h"
#include "geometry/base/fail.h"

sv_status sv_svg_join_lines(const sv_drawing_request *request, double metres, sv_array *lines,
                            sv_error *error) {
    sv_polyline *polylines = lines->items;
    sv_array paths = {0};
    /* A path keeps its layer through a join, so the layer tells which polyline it came from. */
    for (size_t i = 0; i < lines->count; i++) {
        dxf_path path = {.points = polylines[i].points, .layer = {"", i}};
        if (!polylines[i].is_closed && !array_push(&paths, &path, sizeof path)) {
            free(paths.items);
            return sv_fail_out_of_memory(error);
        }
    }
    for (size_t i = 0; i < paths.count; i++) {
        polylines[dxf_paths(&paths)[i].layer.size].points = (sv_array){0};
    }
    dxf_file file = {.request = request, .source.error = error, .metres = metres};
    sv_status status = sv_dxf_join_paths(&file, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        const dxf_path *path = &dxf_paths(&paths)[i];
        polylines[path->layer.size].points = path->points;
        polylines[path->layer.size].is_closed = path->is_closed;
    }
    free(paths.items);
    return status;
}
