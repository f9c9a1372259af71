#include "handlers/sessions/stitches.h"

#include "handlers/meshes/mesh_json.h"
#include "handlers/sessions/garment.h"

#include <math.h>

enum {
    MAX_STITCHES = 1000000
};

static void write_anchor(buffer *out, const char *name, const sv_garment *garment,
                         const sv_anchor *anchor) {
    json_begin_object(out, name);
    json_write_string(out, "panel", garment->panel_names[anchor->panel]);
    json_write_integer(out, "v1", anchor->v1);
    json_write_integer(out, "v2", anchor->v2);
    json_write_number(out, "t", anchor->t);
    json_write_number(out, "s", anchor->s);
    json_write_vec3(out, "point", anchor->point);
    json_end_object(out);
}

static void write_particle(buffer *out, const char *name, const sv_garment *garment,
                           sv_particle particle) {
    json_begin_object(out, name);
    json_write_string(out, "panel", garment->panel_names[particle.panel]);
    json_write_integer(out, "vertex", particle.vertex);
    json_end_object(out);
}

static void write_stitches_and_pairs(buffer *out, const sv_garment *garment,
                                     const sv_stitching *stitching) {
    json_begin_array(out, "stitches");
    for (size_t i = 0; i < stitching->stitch_count; i++) {
        json_begin_object(out, NULL);
        write_anchor(out, "a", garment, &stitching->stitches[i].a);
        write_anchor(out, "b", garment, &stitching->stitches[i].b);
        json_end_object(out);
    }
    json_end_array(out);
    json_begin_array(out, "pairs");
    for (size_t i = 0; i < stitching->pair_count; i++) {
        json_begin_object(out, NULL);
        write_particle(out, "a", garment, stitching->pairs[i].a);
        write_particle(out, "b", garment, stitching->pairs[i].b);
        json_end_object(out);
    }
    json_end_array(out);
}

/* `overlapped` may be NULL. */
static void write_warnings(buffer *out, const sv_seam *seam, const sv_stitching *stitching,
                           const sv_seam *overlapped) {
    json_begin_array(out, "warnings");
    if (stitching->length_mismatch) {
        double a = stitching->length_a;
        double b = stitching->length_b;
        write_warning(out, "length_mismatch",
                      "side %s is %.1f%% longer than side %s; check the lists' ends, or raise "
                      "length_tolerance if the ease is meant",
                      a > b ? "a" : "b", 100 * fabs(a - b) / fmin(a, b), a > b ? "b" : "a");
    }
    if (stitching->twisted) {
        write_warning(out, "twisted",
                      "the sides run the same way round their panels, so a front would meet a "
                      "back; flip the seam, or reverse the list that runs the wrong way");
    }
    if (overlapped == seam) {
        write_warning(out, "overlap",
                      "the seam uses a stretch of boundary twice; shorten one of its lists");
    } else if (overlapped != NULL) {
        write_warning(out, "overlap",
                      "the seam \"%s\" uses a stretch of the same boundary; shorten one of them",
                      overlapped->name);
    }
    json_end_array(out);
}

static uint64_t count_edges(sv_seam_side side) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < side.list_count; i++) {
        count += side.lists[i].run.count;
    }
    return count;
}

bool write_stitching(call *call, const item *seam) {
    sv_garment garment;
    if (!garment_from_session(call, NULL, &garment)) {
        return false;
    }
    uint32_t index = index_of_item(call, seam);
    const sv_seam *own = &garment.seams[index];
    uint32_t *overlaps = call_allocate(call, garment.seam_count, sizeof *overlaps);
    if (overlaps == NULL || !call_expect_work(call, count_edges(own->a) + count_edges(own->b))) {
        return false;
    }
    sv_stitching stitching;
    sv_error error;
    sv_status status = sv_seams_find_overlaps(garment.panels, garment.panel_count, garment.seams,
                                              garment.seam_count, overlaps, &error);
    if (status == SV_OK) {
        status = sv_seam_stitch(garment.panels, garment.panel_count, own, MAX_STITCHES, &stitching,
                                &error);
    }
    if (!library_succeeded(call->fault, status, &error)) {
        return false;
    }
    json_write_number(call->out, "length_a", stitching.length_a);
    json_write_number(call->out, "length_b", stitching.length_b);
    write_stitches_and_pairs(call->out, &garment, &stitching);
    write_warnings(call->out, own, &stitching,
                   overlaps[index] != SV_NONE ? &garment.seams[overlaps[index]] : NULL);
    sv_stitching_free(&stitching);
    return true;
}
