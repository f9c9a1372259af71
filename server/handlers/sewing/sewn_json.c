#include "handlers/sewing/sewn_json.h"

void write_sewn_maps(buffer *out, const sv_garment *garment, const sv_sewn *sewn) {
    json_begin_object(out, "vertices");
    const uint32_t *next = sewn->vertex_map;
    for (uint32_t p = 0; p < garment->panel_count; p++) {
        json_begin_array(out, garment->panel_names[p]);
        for (uint32_t v = 0; v < sv_mesh_get_data(garment->panels[p].mesh)->vertex_count; v++) {
            json_write_integer(out, NULL, *next++);
        }
        json_end_array(out);
    }
    json_end_object(out);
    json_begin_array(out, "source_triangles");
    for (uint32_t t = 0; t < sewn->data.triangle_count; t++) {
        if (sewn->source_triangles[t] == SV_NONE) {
            json_write_null(out, NULL);
        } else {
            json_write_integer(out, NULL, sewn->source_triangles[t]);
        }
    }
    json_end_array(out);
    json_begin_array(out, "rest_lengths");
    for (uint32_t t = 0; t < sewn->data.triangle_count; t++) {
        json_write_vec3(out, NULL, sewn->rest_lengths[t]);
    }
    json_end_array(out);
}
