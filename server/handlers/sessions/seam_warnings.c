#include "handlers/sessions/seam_warnings.h"

#include "handlers/meshes/mesh_json.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    DETAIL_SIZE = 400,
    MOST_STITCHING_WARNINGS = 3
};

typedef struct stitching_warning {
    const char *code;
    char detail[DETAIL_SIZE];
} stitching_warning;

/* Returns how many there are. */
static int list_warnings(const sv_stitching *stitching, const mark_match *marks,
                         stitching_warning warnings[MOST_STITCHING_WARNINGS]) {
    int count = 0;
    if (stitching->length_mismatch) {
        double a = stitching->length_a;
        double b = stitching->length_b;
        warnings[count].code = "length_mismatch";
        snprintf(warnings[count++].detail, DETAIL_SIZE,
                 "side %s is %.1f%% longer than side %s; check the lists' ends, or raise "
                 "length_tolerance if the ease is meant",
                 a > b ? "a" : "b", 100 * fabs(a - b) / fmin(a, b), a > b ? "b" : "a");
    }
    if (stitching->twisted) {
        warnings[count++] = (stitching_warning){
            "twisted", "the sides run the same way round their panels, so a front would meet a "
                       "back; flip the seam, or reverse the list that runs the wrong way"};
    }
    if (!marks_can_be_paired(marks)) {
        warnings[count].code = "notch_mismatch";
        describe_unpaired_marks(marks, warnings[count++].detail, DETAIL_SIZE);
    }
    return count;
}

static void write_with_remedy(buffer *out, const char *code, const char *detail,
                              const char *remedy) {
    begin_warning(out, code, detail);
    json_write_string(out, "remedy", remedy);
    json_end_object(out);
}

void write_seam_warnings(buffer *out, const sv_garment *garment, uint32_t seam,
                         const seam_findings *findings) {
    json_begin_array(out, "warnings");
    stitching_warning warnings[MOST_STITCHING_WARNINGS];
    int count = list_warnings(findings->stitching, findings->marks, warnings);
    bool is_directed = sv_seam_sides_are_directed(garment->panels, &garment->seams[seam]);
    for (int i = 0; i < count; i++) {
        if (strcmp(warnings[i].code, "twisted") == 0) {
            write_with_remedy(out, "twisted", warnings[i].detail, is_directed ? "flip" : "order");
        } else {
            write_warning(out, warnings[i].code, "%s", warnings[i].detail);
        }
    }
    if (findings->is_out_of_order && !findings->stitching->twisted) {
        write_with_remedy(out, "out_of_order",
                          "a side's lists are not in the order in which their borders connect",
                          "order");
    }
    if (findings->overlapped == seam) {
        write_warning(out, "overlap",
                      "the seam uses a stretch of boundary twice; shorten one of its lists");
    } else if (findings->overlapped != SV_NONE) {
        write_warning(out, "overlap",
                      "the seam \"%s\" uses a stretch of the same boundary; shorten one of them",
                      garment->seams[findings->overlapped].name);
    }
    json_end_array(out);
}

/* `seam` is a name, or NULL for a warning that is about no one seam. */
__attribute__((format(printf, 4, 5))) static void
write_garment_warning(buffer *out, const char *code, const char *seam, const char *format, ...) {
    char detail[DETAIL_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    begin_warning(out, code, detail);
    json_write_string(out, "seam", seam);
    json_end_object(out);
}

bool write_warnings_of_seams(call *call, const sv_garment *garment,
                             const garment_notches *notches) {
    for (uint32_t index = 0; index < garment->seam_count; index++) {
        const sv_seam *seam = &garment->seams[index];
        sv_job *job = call_job(call);
        if (job == NULL) {
            return false;
        }
        sv_stitching stitching;
        sv_error error;
        sv_status status = sv_seam_stitch_with_options(garment, index, notches->options, SIZE_MAX,
                                                       job, &stitching, &error);
        if (!library_succeeded(call->fault, status, &error)) {
            return false;
        }
        stitching_warning warnings[MOST_STITCHING_WARNINGS];
        int count = list_warnings(&stitching, &notches->matches[index], warnings);
        for (int i = 0; i < count; i++) {
            write_garment_warning(call->out, warnings[i].code, seam->name, "%s",
                                  warnings[i].detail);
        }
        sv_stitching_free(&stitching);
    }
    return true;
}

/* A panel and a seam may have the same name, so only their order tells their parts apart. */
static uint32_t count_panel_parts(const sv_garment *garment) {
    uint32_t count = 0;
    for (uint32_t p = 0; p < garment->panel_count; p++) {
        count += sv_mesh_get_analysis(garment->panels[p].mesh)->topology.triangles > 0;
    }
    return count;
}

void write_flat_triangle_warnings(buffer *out, const sv_garment *garment, const sv_sewn *sewn) {
    uint32_t panel_parts = count_panel_parts(garment);
    for (uint32_t part = 0; part < sewn->data.part_count; part++) {
        const char *name = sewn->data.parts[part].name;
        uint32_t count = sv_sewn_count_flat_triangles(sewn, part);
        const char *noun = count == 1 ? "triangle" : "triangles";
        if (count > 0 && part >= panel_parts) {
            write_garment_warning(out, "flat_triangles", name,
                                  "the seam's strip has %u %s of no area, where its sides touch or "
                                  "lie on one line; leave a gap between them, or weld",
                                  count, noun);
        } else if (count > 0) {
            write_garment_warning(out, "flat_triangles", NULL,
                                  "the panel \"%s\" has %u %s of no area in the sewn mesh; unless "
                                  "its own mesh has them, place its seams' sides closer together",
                                  name, count, noun);
        }
    }
}
