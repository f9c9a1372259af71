/* Finding seams. Edges that lie side by side are paired (edge_pairs.c), and the pairs are chained
 * into contacts (contacts.c). Here the contacts take their stretches of border, the best first, and
 * each gets only what is still unsewn on both sides. The ends of a seam snap to a seam or a vertex
 * nearby, so that junctions close without slivers. */
#include "geometry/base/arrays.h"
#include "geometry/base/job.h"
#include "geometry/sew/contacts.h"

#include <selvage/find_seams.h>

#include <math.h>

/* In edges. It is far above the rounding of a place, and far below the length of a seam. */
static const double JUST_BEYOND = 1e-6;

/* Shares of the shorter edge at a place. */
static const double MIN_SEAM_LENGTH = 0.25;
static const double MIN_SNAP = 0.02;
static const double MAX_VERTEX_SNAP = 0.25;

/* The share of a folded contact that must be sewn to other borders for it to count as layers. */
static const double LAYER_SHARE = 0.2;

typedef struct found_seam {
    sv_seam_list lists[2];
    bool flip;
} found_seam;

struct sv_found_seams {
    sv_array found; /* of found_seam */
    sv_seam *seams;
};

/* One contact. A position along it is an index of its points, with a fraction between two. */
typedef struct finder {
    sv_borders *borders;
    const sv_contact *contact;
    const sv_contact_point *points;
    sv_border *sides[2];
} finder;

/* A piece of a contact along which neither side changes between sewn and unsewn. */
typedef struct section {
    double from, to; /* positions */
    sv_stretch stretches[2];
} section;

static double place_at(const finder *f, int side, double position) {
    size_t index = (size_t)position;
    double place = f->points[index].places[side];
    double fraction = position - (double)index;
    return fraction > 0 ? place + fraction * (f->points[index + 1].places[side] - place) : place;
}

/* The first position at which a side reaches a place, or the last if it never does. */
static double position_of(const finder *f, int side, double place) {
    int direction = f->contact->directions[side];
    size_t low = 0;
    size_t high = f->contact->point_count - 1;
    if ((place - f->points[high].places[side]) * direction >= 0) {
        return (double)high;
    }
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if ((place - f->points[middle].places[side]) * direction > 0) {
            low = middle;
        } else {
            high = middle;
        }
    }
    double start = f->points[low].places[side];
    return (double)low + fmax(0, (place - start) / (f->points[high].places[side] - start));
}

/* Steps to the section after `current`, which is zeroed at first. False at the contact's end. */
static bool next_section(const finder *f, section *current) {
    current->from = current->to;
    current->to = (double)(f->contact->point_count - 1);
    for (int side = 0; side < 2; side++) {
        int direction = f->contact->directions[side];
        double place = place_at(f, side, current->from) + direction * JUST_BEYOND;
        sv_stretch stretch = sv_border_stretch_at(f->sides[side], place);
        current->stretches[side] = stretch;
        double end = direction > 0 ? fmax(place, stretch.to) : fmin(place, stretch.from);
        current->to = fmin(current->to, position_of(f, side, end));
    }
    return current->to > current->from;
}

static double length_on(const finder *f, int side, double from, double to) {
    return sv_border_length(f->borders, f->sides[side], from, to);
}

/* A lining that faces the body lies on its shell as a front lies on a back. It shows itself where
 * both are sewn to other borders along the same line. */
static bool are_layers(const finder *f) {
    double sewn_elsewhere = 0;
    for (section s = {0}; next_section(f, &s);) {
        if (s.stretches[0].is_sewn && s.stretches[0].partner != f->contact->borders[1] &&
            s.stretches[1].is_sewn && s.stretches[1].partner != f->contact->borders[0]) {
            sewn_elsewhere += length_on(f, 0, place_at(f, 0, s.from), place_at(f, 0, s.to));
        }
    }
    return sewn_elsewhere > LAYER_SHARE * f->contact->length;
}

/* The length of the shorter of the two edges at a position. */
static double edge_length_at(const finder *f, double position) {
    double shortest = INFINITY;
    size_t link = (size_t)position / 2; /* each pair of edges gave two points */
    for (int side = 0; side < 2; side++) {
        double start = floor(place_at(f, side, 2 * (double)link + 0.5));
        shortest = fmin(shortest, length_on(f, side, start, start + 1));
    }
    return shortest;
}

/* One end of a side, moved to `limit`, where the unsewn border ends, or else to a vertex, if that
 * is no farther than the borders' distance can explain. `way` is 1 if the limit lies above. */
static double snapped_end(const finder *f, int side, double position, double limit, int way) {
    double place = place_at(f, side, position);
    double edge = edge_length_at(f, position);
    double reach = 2 * f->contact->max_distance + MIN_SNAP * edge;
    double to_limit = isfinite(limit) ? length_on(f, side, place, limit) : INFINITY;
    if ((place - limit) * way >= 0 || to_limit <= reach) {
        return limit;
    }
    double vertex = round(place);
    if ((vertex - limit) * way <= 0 &&
        length_on(f, side, place, vertex) <= fmin(reach, MAX_VERTEX_SNAP * edge)) {
        return vertex;
    }
    return to_limit < MIN_SEAM_LENGTH * edge ? limit : place;
}

/* A seam that snapped on one side may have cut a little off this contact. The other side must still
 * reach the contact's own end, or a hole would stay at the junction. */
static double restored_end(const finder *f, double position, double contact_end) {
    double lost = length_on(f, 0, place_at(f, 0, position), place_at(f, 0, contact_end));
    return lost < MIN_SEAM_LENGTH * edge_length_at(f, position) ? contact_end : position;
}

/* What a section takes of one side, inside the unsewn stretch `room`. */
static sv_stretch fit_side(const finder *f, int side, const section *s, sv_stretch room) {
    bool rises = f->contact->directions[side] > 0;
    double start = restored_end(f, s->from, 0);
    double end = restored_end(f, s->to, (double)(f->contact->point_count - 1));
    double from = snapped_end(f, side, rises ? start : end, room.from, -1);
    double limit = fmin(room.to, from + f->sides[side]->edge_count);
    double to = snapped_end(f, side, rises ? end : start, limit, 1);
    return (sv_stretch){from, to, true, f->contact->borders[1 - side]};
}

/* Shrinks `room` so that it leaves out `taken`, on the side of `place`. */
static sv_stretch leave_out(const sv_border *border, sv_stretch room, sv_stretch taken,
                            double place) {
    double turn = border->closed ? (double)border->edge_count : INFINITY;
    double shift = border->closed ? floor((place - taken.from) / turn) * turn : 0;
    if (place < taken.from + shift) {
        room.to = fmin(room.to, taken.from + shift);
    } else {
        room.from = fmax(room.from, taken.to + shift);
        room.to = fmin(room.to, taken.from + shift + turn);
    }
    return room;
}

/* False when the section is too short to be more than a touch at a corner. */
static bool fit_section(const finder *f, const section *s, sv_stretch taken[2]) {
    double middle = (s->from + s->to) / 2;
    double shortest =
        fmax(MIN_SEAM_LENGTH * edge_length_at(f, middle), f->contact->max_distance / 2);
    for (int side = 0; side < 2; side++) {
        sv_stretch room = s->stretches[side];
        if (side == 1 && f->sides[0] == f->sides[1]) {
            room = leave_out(f->sides[1], room, taken[0], place_at(f, 1, middle));
        }
        taken[side] = fit_side(f, side, s, room);
        if (length_on(f, side, place_at(f, side, s->from), place_at(f, side, s->to)) < shortest ||
            taken[side].to - taken[side].from < JUST_BEYOND) {
            return false;
        }
    }
    return true;
}

static bool comes_before(sv_seam_list a, sv_seam_list b) {
    if (a.panel != b.panel) {
        return a.panel < b.panel;
    }
    if (a.run.first_edge != b.run.first_edge) {
        return a.run.first_edge < b.run.first_edge;
    }
    return a.run.start_t < b.run.start_t;
}

static bool take_contact(const finder *f, sv_array *found) {
    if (f->contact->is_folded && are_layers(f)) {
        return true;
    }
    for (section s = {0}; next_section(f, &s);) {
        sv_stretch taken[2];
        if (s.stretches[0].is_sewn || s.stretches[1].is_sewn || !fit_section(f, &s, taken)) {
            continue;
        }
        found_seam seam = {{sv_border_list(f->borders, f->sides[0], taken[0]),
                            sv_border_list(f->borders, f->sides[1], taken[1])},
                           f->contact->directions[1] < 0};
        if (!sv_border_mark_sewn(f->sides[0], taken[0]) ||
            !sv_border_mark_sewn(f->sides[1], taken[1]) || !array_push(found, &seam, sizeof seam)) {
            return false;
        }
    }
    return true;
}

static int by_start_of_a(const void *left, const void *right) {
    sv_seam_list a = ((const found_seam *)left)->lists[0];
    sv_seam_list b = ((const found_seam *)right)->lists[0];
    return comes_before(b, a) - comes_before(a, b);
}

static bool list_seams(sv_found_seams *result) {
    if (result->found.count == 0) {
        return true;
    }
    array_sort(&result->found, sizeof(found_seam), by_start_of_a);
    const found_seam *found = result->found.items;
    result->seams = array_of_zeros(result->found.count, sizeof *result->seams);
    for (size_t i = 0; result->seams != NULL && i < result->found.count; i++) {
        result->seams[i] = (sv_seam){.a = {&found[i].lists[0], 1},
                                     .b = {&found[i].lists[1], 1},
                                     .flip = found[i].flip,
                                     .length_tolerance = SV_DEFAULT_LENGTH_TOLERANCE};
    }
    return result->seams != NULL;
}

static sv_status choose_seams(sv_borders *borders, sv_array *pairs, uint32_t max_seams, sv_job *job,
                              sv_found_seams *result, sv_error *error) {
    sv_contacts contacts = {0};
    bool ok = sv_contacts_trace(borders, pairs, job, &contacts);
    for (size_t i = 0; ok && i < contacts.items.count && result->found.count <= max_seams; i++) {
        const sv_contact *contact = (const sv_contact *)contacts.items.items + i;
        finder f = {borders,
                    contact,
                    (const sv_contact_point *)contacts.points.items + contact->first_point,
                    {&borders->items[contact->borders[0]], &borders->items[contact->borders[1]]}};
        ok = take_contact(&f, &result->found) && job_advance(job, contact->point_count);
    }
    free(contacts.items.items);
    free(contacts.points.items);
    if (result->found.count > max_seams) {
        return SV_FAIL(error, SV_TOO_LARGE,
                       "the panels touch along more than %u seams; remove panels that are not "
                       "cloth, or choose a smaller max_gap",
                       max_seams);
    }
    return ok && list_seams(result) ? SV_OK : job_fail(job, error);
}

sv_status sv_seams_find(const sv_garment *garment, double max_gap, uint32_t max_seams, sv_job *job,
                        sv_found_seams **found, sv_error *error) {
    *found = NULL;
    if (max_gap != SV_GAP_FROM_EDGES && !(max_gap >= 0 && isfinite(max_gap))) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "max_gap must be a finite number of 0 or more, not %g", max_gap);
    }
    sv_found_seams *result = calloc(1, sizeof *result);
    if (result == NULL) {
        return sv_fail_out_of_memory(error);
    }
    job_start(job);
    sv_borders borders;
    sv_array pairs = {0};
    sv_status status = sv_borders_create(garment, job, &borders, error);
    if (status == SV_OK) {
        status = sv_edge_pairs_find(&borders, max_gap, job, &pairs, error);
    }
    if (status == SV_OK) {
        status = choose_seams(&borders, &pairs, max_seams, job, result, error);
    }
    free(pairs.items);
    sv_borders_free(&borders);
    if (status == SV_OK) {
        *found = result;
    } else {
        sv_found_seams_destroy(result);
    }
    return status;
}

const sv_seam *sv_found_seams_get(const sv_found_seams *found, uint32_t *count) {
    *count = (uint32_t)found->found.count;
    return found->seams;
}

void sv_found_seams_destroy(sv_found_seams *found) {
    if (found != NULL) {
        free(found->found.items);
        free(found->seams);
        free(found);
    }
}
