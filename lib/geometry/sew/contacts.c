/* Chaining pairs of edges into contacts. A chain grows both ways from a pair, by stepping to the
 * next edge of either border or of both. Each pair is used once, which ends a chain at a dart's tip
 * and after one turn of a loop. The chain is then judged as a whole, so that one odd triangle
 * cannot break a seam. */
#include "geometry/sew/contacts.h"

#include "geometry/base/arrays.h"
#include "geometry/base/job.h"
#include "geometry/base/vector.h"

/* A chain may step this many edges at once, since a tiny edge can point anywhere. */
enum {
    MAX_STEP = 3
};

static const double CORNER_COSINE = 0.866; /* a turn of 30 degrees */
static const double FOLD_COSINE = 0.7;     /* between two cloths that lie on each other */
static const double MIN_PARTING_SLOPE = 0.005;

/* Shares of the gap. */
static const double PARTED_DISTANCE = 0.4;
static const double TWIST_COST = 0.1;
static const double FOLD_COST = 0.5;

/* A pair of edges as its chain sees it. */
typedef struct chain_link {
    sv_edge_pair *pair;
    uint32_t edges[2];
    double starts[2]; /* the places at which the edges start */
    sv_contact_point ends[2];
} chain_link;

typedef struct tracer {
    const sv_borders *borders;
    sv_array *pairs;
    sv_array chain; /* of chain_link */
    const sv_border *sides[2];
    int directions[2];
} tracer;

/* False unless the edges at the two places are an unused pair that runs as the chain does. */
static bool link_at(const tracer *t, double start_a, double start_b, chain_link *link) {
    uint32_t a = sv_border_edge_at(t->sides[0], start_a);
    uint32_t b = sv_border_edge_at(t->sides[1], start_b);
    sv_edge_pair *pair = sv_edge_pair_of(t->pairs, a, b);
    if (pair == NULL || pair->is_used || pair->is_opposed != (t->directions[1] < 0)) {
        return false;
    }
    *link = (chain_link){.pair = pair, .edges = {a, b}, .starts = {start_a, start_b}};
    int side = a > b;
    for (int end = 0; end < 2; end++) {
        int own = side == 1 && pair->is_opposed ? 1 - end : end;
        link->ends[end] = (sv_contact_point){
            {start_a + pair->t[side][own], start_b + pair->t[1 - side][own]}, pair->distances[own]};
    }
    return true;
}

static double length_on(const tracer *t, int side, double from, double to) {
    return sv_border_length(t->borders, t->sides[side], from, to);
}

static double link_length(const tracer *t, const chain_link *link) {
    return length_on(t, 0, link->ends[0].places[0], link->ends[1].places[0]);
}

/* How much border may lie unmatched at a link's end. Round a corner, the outer of two borders is
 * longer by a few times their distance. */
static double slack_at(const tracer *t, const chain_link *link, int end) {
    const sv_border_edge *edges = t->borders->edges;
    return 3 * link->ends[end].distance +
           fmin(edges[link->edges[0]].length, edges[link->edges[1]].length) / 4;
}

static bool continues(const tracer *t, const chain_link *last, const chain_link *next, int end) {
    double slack = fmax(slack_at(t, last, end), slack_at(t, next, 1 - end));
    const double *from = last->ends[end].places;
    const double *to = next->ends[1 - end].places;
    return length_on(t, 0, from[0], to[0]) <= slack && length_on(t, 1, from[1], to[1]) <= slack;
}

/* Finds the nearest link beyond one end of `last`. */
static bool find_next(const tracer *t, const chain_link *last, int end, chain_link *next) {
    int way = end == 1 ? 1 : -1;
    for (int total = 1; total <= 2 * MAX_STEP; total++) {
        for (int a = total > MAX_STEP ? total - MAX_STEP : 0; a <= total && a <= MAX_STEP; a++) {
            double start_b = last->starts[1] + way * t->directions[1] * (total - a);
            if (link_at(t, last->starts[0] + way * a, start_b, next) &&
                continues(t, last, next, end)) {
                return true;
            }
        }
    }
    return false;
}

static bool grow(tracer *t, chain_link last, int end, sv_job *job) {
    for (chain_link next; find_next(t, &last, end, &next); last = next) {
        next.pair->is_used = true;
        if (!array_push(&t->chain, &next, sizeof next) || !job_advance(job, 1)) {
            return false;
        }
    }
    return true;
}

static bool trace_chain(tracer *t, const sv_edge_pair *seed, sv_job *job) {
    double starts[2];
    for (int side = 0; side < 2; side++) {
        t->sides[side] = &t->borders->items[t->borders->edges[seed->edges[side]].border];
        starts[side] = seed->edges[side] - t->sides[side]->first_edge;
    }
    t->directions[1] = seed->is_opposed ? -1 : 1;
    t->chain.count = 0;
    chain_link first;
    if (!link_at(t, starts[0], starts[1], &first)) {
        return true;
    }
    first.pair->is_used = true;
    if (!grow(t, first, 0, job)) {
        return false;
    }
    chain_link *links = t->chain.items;
    for (size_t i = 0; i < t->chain.count / 2; i++) {
        chain_link swapped = links[i];
        links[i] = links[t->chain.count - 1 - i];
        links[t->chain.count - 1 - i] = swapped;
    }
    return array_push(&t->chain, &first, sizeof first) && grow(t, first, 1, job);
}

static bool ends_at_corner(const tracer *t, const chain_link *link, int end) {
    for (int side = 0; side < 2; side++) {
        double place = link->ends[end].places[side];
        double vertex = round(place);
        uint32_t before = sv_border_edge_at(t->sides[side], vertex - 1);
        uint32_t after = sv_border_edge_at(t->sides[side], vertex);
        const sv_border_edge *edges = t->borders->edges;
        if (length_on(t, side, place, vertex) <= slack_at(t, link, end) &&
            (before == SV_NONE || after == SV_NONE ||
             vec3_dot(edges[before].direction, edges[after].direction) < CORNER_COSINE)) {
            return true;
        }
    }
    return false;
}

/* Where two borders part gradually, as at a slit or an open dart, the chain runs on until the gap
 * stops it. Returns how many of the links at that end belong to the wedge. */
static size_t count_parting(const tracer *t, const chain_link *links, size_t count, int end) {
    const chain_link *outer = &links[end == 1 ? count - 1 : 0];
    if (outer->ends[end].distance < PARTED_DISTANCE * outer->pair->gap ||
        ends_at_corner(t, outer, end)) {
        return 0;
    }
    size_t parting = 0;
    for (; parting < count; parting++) {
        const chain_link *link = &links[end == 1 ? count - 1 - parting : parting];
        double widening = link->ends[end].distance - link->ends[1 - end].distance;
        if (widening <= MIN_PARTING_SLOPE * link_length(t, link)) {
            break;
        }
    }
    return parting;
}

static bool goes_right_round(const tracer *t) {
    const chain_link *links = t->chain.items;
    const chain_link *last = &links[t->chain.count - 1];
    double length = length_on(t, 0, links[0].ends[0].places[0], last->ends[1].places[0]);
    return t->sides[0]->closed && length + slack_at(t, last, 1) >= t->sides[0]->length;
}

/* Whether each edge lies well inside the other's triangle, or beyond it, as across a strap. Borders
 * that merely overlap a little do not reach so far. */
static bool has_cloth_between(const tracer *t, const chain_link *link) {
    sv_vec3 points[2];
    int end = link->ends[1].distance > link->ends[0].distance;
    for (int side = 0; side < 2; side++) {
        const sv_vec3 *ends = &t->borders->points[t->borders->ends[link->edges[side]].v1];
        double along = link->ends[end].places[side] - link->starts[side];
        points[side] = vec3_lerp(ends[0], ends[1], along);
    }
    const sv_border_edge *a = &t->borders->edges[link->edges[0]];
    const sv_border_edge *b = &t->borders->edges[link->edges[1]];
    sv_vec3 offset = vec3_sub(points[1], points[0]);
    return vec3_dot(offset, a->inward) > a->height / 2 &&
           -vec3_dot(offset, b->inward) > b->height / 2;
}

/* Measures a chain. False when it is no seam. */
static bool judge(const tracer *t, const chain_link *links, size_t count, sv_contact *contact) {
    const sv_border_edge *edges = t->borders->edges;
    double distance = 0;
    double gap = 0;
    double folded = 0;
    double across_cloth = 0;
    for (size_t i = 0; i < count; i++) {
        contact->length += link_length(t, &links[i]);
    }
    for (const chain_link *link = links; link < links + count; link++) {
        double share = link_length(t, link) / contact->length;
        double cosine = vec3_dot(edges[link->edges[0]].inward, edges[link->edges[1]].inward);
        double farthest = fmax(link->ends[0].distance, link->ends[1].distance);
        contact->max_distance = fmax(contact->max_distance, farthest);
        distance += share * (link->ends[0].distance + link->ends[1].distance) / 2;
        gap += share * fmin(link->pair->gap, edges[link->edges[0]].length);
        folded += cosine > FOLD_COSINE ? share : 0;
        across_cloth += has_cloth_between(t, link) ? share : 0;
    }
    const sv_panel *panels = t->borders->panels;
    bool one_is_mirrored = panels[t->sides[0]->panel].transform.mirrored !=
                           panels[t->sides[1]->panel].transform.mirrored;
    bool is_twisted = (t->directions[1] < 0) == one_is_mirrored;
    contact->is_folded = folded > 0.5;
    contact->cost = distance + gap * (is_twisted * TWIST_COST + contact->is_folded * FOLD_COST);
    /* Cloths that lie on each other and face the same way are layers. */
    return contact->length > 0 && across_cloth < 0.5 && !(contact->is_folded && is_twisted);
}

/* Projections onto a bend can step back a little, which the points must not. */
static bool add_points(const chain_link *links, const sv_contact *contact, sv_array *points) {
    sv_contact_point last = links[0].ends[0];
    for (size_t i = 0; i < contact->point_count; i++) {
        sv_contact_point point = links[i / 2].ends[i % 2];
        for (int side = 0; side < 2; side++) {
            if ((point.places[side] - last.places[side]) * contact->directions[side] < 0) {
                point.places[side] = last.places[side];
            }
        }
        if (!array_push(points, &point, sizeof point)) {
            return false;
        }
        last = point;
    }
    return true;
}

static bool add_contact(const tracer *t, sv_contacts *contacts) {
    const chain_link *links = t->chain.items;
    size_t count = t->chain.count;
    if (count > 0 && !goes_right_round(t)) {
        size_t head = count_parting(t, links, count, 0);
        size_t tail = count_parting(t, links, count, 1);
        count = head + tail < count ? count - head - tail : 0;
        links += head;
    }
    sv_contact contact = {.borders = {(uint32_t)(t->sides[0] - t->borders->items),
                                      (uint32_t)(t->sides[1] - t->borders->items)},
                          .directions = {1, t->directions[1]},
                          .first_point = contacts->points.count,
                          .point_count = 2 * count};
    if (count == 0 || !judge(t, links, count, &contact)) {
        return true;
    }
    return add_points(links, &contact, &contacts->points) &&
           array_push(&contacts->items, &contact, sizeof contact);
}

static int by_cost(const void *left, const void *right) {
    const sv_contact *a = left;
    const sv_contact *b = right;
    int order = compare_numbers(a->cost, b->cost);
    return order != 0 ? order : compare_keys(a->first_point, b->first_point);
}

bool sv_contacts_trace(const sv_borders *borders, sv_array *pairs, sv_job *job,
                       sv_contacts *contacts) {
    tracer t = {.borders = borders, .pairs = pairs, .directions = {1, 1}};
    const sv_edge_pair *seeds = pairs->items;
    bool ok = job_begin_stage(job, SV_PHASE_STITCHING, 1, 3 * (uint64_t)pairs->count);
    for (size_t i = 0; ok && i < pairs->count; i++) {
        ok = job_advance(job, 1) &&
             (seeds[i].is_used || (trace_chain(&t, &seeds[i], job) && add_contact(&t, contacts)));
    }
    free(t.chain.items);
    sv_array *items = &contacts->items;
    return ok && (items->count == 0 ||
                  sv_job_sort(job, items->items, items->count, sizeof(sv_contact), by_cost));
}
