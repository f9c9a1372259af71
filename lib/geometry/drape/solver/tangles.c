/* Contacts alone would preserve a tangle. So wherever an edge passes through a triangle, contacts
 * are dropped, and the two layers are moved so as to shorten the line along which they intersect
 * (Volino and Magnenat-Thalmann, "Resolving Surface Collisions through Intersection Contour
 * Minimization"). */
#include "geometry/drape/solver/tangles.h"

#include "geometry/base/sets.h"

static const double RETREAT = 0.002; /* metres that a crossing moves between two searches */

/* A crossing as a contact between the edge and the two nearest corners of the triangle. */
typedef struct snag {
    uint32_t v[4];
    double weights[4];
    uint32_t third;     /* the triangle's other corner */
    sv_vec3 shortening; /* the way to move the edge */
} snag;

/* The way to move an edge, at `point`, that shortens the intersection of one of its triangles with
 * the plane of `normal`. */
static sv_vec3 shortening_of(const sv_sheet *sheet, uint32_t triangle, sv_vec3 point, sv_vec3 edge,
                             sv_vec3 normal) {
    if (triangle == SV_NONE) {
        return (sv_vec3){0};
    }
    sv_corners corners = corners_of(sheet->position, sheet->triangles[triangle]);
    sv_vec3 inward = rejection_of(vec3_sub(centre_of(&corners), point), edge);
    sv_vec3 line = direction_of(vec3_cross(normal, area_vector(&corners)));
    line = vec3_scale(line, vec3_dot(line, inward) < 0 ? -1 : 1);
    double steepness = vec3_dot(edge, normal);
    steepness = steepness < 0 ? smaller(steepness, -0.05) : larger(steepness, 0.05);
    return moved(line, normal, -vec3_dot(edge, line) / steepness);
}

static snag snag_of(const sv_sheet *sheet, const sv_crossing *crossing) {
    uint32_t a = sheet->triangles[crossing->triangle].v[crossing->corner];
    uint32_t b = sheet->triangles[crossing->triangle].v[(crossing->corner + 1) % 3];
    sv_triangle face = sheet->triangles[crossing->other];
    sv_corners corners = corners_of(sheet->position, face);
    sv_vec3 normal = direction_of(area_vector(&corners));
    sv_vec3 point = vec3_lerp(sheet->position[a], sheet->position[b], crossing->share);
    double w[3] = {1, 1, 1};
    project_on_triangle(point, &corners, w);
    int far = w[0] <= w[1] && w[0] <= w[2] ? 0 : w[1] <= w[2] ? 1 : 2;
    double near = w[(far + 1) % 3] + w[far] / 2;
    sv_vec3 edge = direction_of(vec3_sub(sheet->position[b], sheet->position[a]));
    uint32_t neighbour = sheet->neighbours[crossing->triangle].v[crossing->corner];
    return (snag){
        .v = {a, b, face.v[(far + 1) % 3], face.v[(far + 2) % 3]},
        .weights = {1 - crossing->share, crossing->share, -near, near - 1},
        .third = face.v[far],
        .shortening = vec3_add(shortening_of(sheet, crossing->triangle, point, edge, normal),
                               shortening_of(sheet, neighbour, point, edge, normal)),
    };
}

static void join_layer(uint32_t *layers, uint32_t a, uint32_t b) {
    layers[a] = layers[a] == SV_NONE ? a : layers[a];
    layers[b] = layers[b] == SV_NONE ? b : layers[b];
    sets_join(layers, a, b);
}

/* Sums the crossings' directions over each layer, so that a whole intersection moves one way. */
static void find_retreats(const sv_tangles *tangles, const sv_sheet *sheet, const snag *snags,
                          size_t count) {
    memset(tangles->layers, 0xFF, sheet->count * sizeof *tangles->layers);
    memset(tangles->retreats, 0, sheet->count * sizeof *tangles->retreats);
    for (const snag *snag = snags; snag < snags + count; snag++) {
        join_layer(tangles->layers, snag->v[0], snag->v[1]);
        join_layer(tangles->layers, snag->v[2], snag->v[3]);
        join_layer(tangles->layers, snag->v[2], snag->third);
    }
    sets_flatten(tangles->layers, sheet->count);
    for (const snag *snag = snags; snag < snags + count; snag++) {
        sv_vec3 *of_edge = &tangles->retreats[tangles->layers[snag->v[0]]];
        sv_vec3 *of_face = &tangles->retreats[tangles->layers[snag->v[2]]];
        *of_edge = vec3_add(*of_edge, snag->shortening);
        *of_face = vec3_sub(*of_face, snag->shortening);
    }
}

static void drop_tangled_contacts(const uint32_t *layers, sv_array *list) {
    sv_contact *contacts = list->items;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        bool is_tangled[2] = {false, false};
        for (int end = 0; end < 4; end++) {
            is_tangled[contacts[i].weights[end] > 0] |= layers[contacts[i].v[end]] != SV_NONE;
        }
        if (!is_tangled[0] || !is_tangled[1]) {
            contacts[kept++] = contacts[i];
        }
    }
    list->count = kept;
}

static sv_contact retreat_of(const sv_tangles *tangles, const sv_sheet *sheet, const snag *snag) {
    uint32_t of_edge = tangles->layers[snag->v[0]];
    uint32_t of_face = tangles->layers[snag->v[2]];
    sv_vec3 way = of_edge == of_face
                      ? snag->shortening
                      : vec3_sub(tangles->retreats[of_edge], tangles->retreats[of_face]);
    way = direction_of(way);
    sv_vec3 span = weighted_sum(sheet->position, snag->v, snag->weights);
    return contact_of(snag->v, snag->weights, way, vec3_dot(span, way) + RETREAT, -INFINITY);
}

bool sv_tangles_undo(const sv_tangles *tangles, const sv_sheet *sheet, const sv_array *crossings,
                     sv_array *contacts) {
    snag *snags = array_of_zeros(crossings->count, sizeof *snags);
    if (snags == NULL) {
        return false;
    }
    for (size_t i = 0; i < crossings->count; i++) {
        snags[i] = snag_of(sheet, (const sv_crossing *)crossings->items + i);
    }
    find_retreats(tangles, sheet, snags, crossings->count);
    drop_tangled_contacts(tangles->layers, contacts);
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < crossings->count; i++) {
        sv_contact contact = retreat_of(tangles, sheet, &snags[i]);
        has_memory = array_push(contacts, &contact, sizeof contact);
    }
    free(snags);
    return has_memory;
}
