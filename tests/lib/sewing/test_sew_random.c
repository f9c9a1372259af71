/* Random garments. Each panel's outline is cut into arcs, and the arcs are dealt out to seams. What
 * sewing must give is worked out from the arcs alone. SEW_CASES sets how many garments to try. */
#include "geometry/base/vector.h"
#include "support/random.h"
#include "support/sewn.h"
#include "support/shapes.h"
#include "support/suite.h"

#include <stdlib.h>
#include <string.h>

typedef struct arc {
    uint32_t panel;
    double places[2];      /* as table_side counts them */
    uint32_t junctions[2]; /* junction i is where arc i starts, as its loop runs */
    double length;
    double end_pieces[2]; /* the lengths of its first and last edges, as trimmed */
} arc;

typedef struct pattern {
    random_source source;
    sewing_table table;
    arc arcs[TABLE_ROOM];
    uint32_t arc_count, sewn_count; /* the sewn arcs come first */
    uint32_t parents[TABLE_ROOM];   /* of the junctions, as they merge */
    int euler;
    double area;
    bool may_twist;
    uint32_t tips; /* of darts, at stitches where both sides go on to another list */
} pattern;

static uint32_t case_count(void) {
    const char *text = getenv("SEW_CASES"); // NOLINT(concurrency-mt-unsafe): one thread
    return text != NULL ? (uint32_t)strtoul(text, NULL, 10) : 1500;
}

static sv_mesh_data random_panel_data(random_source *source) {
    uint32_t most = random_below(source, 4) == 0 ? 9 : 2;
    uint32_t columns = 1 + random_below(source, most);
    sv_mesh_data data = grid_data(columns, 1 + random_below(source, most));
    for (uint32_t t = 0; t < data.triangle_count; t += 2) {
        if (random_below(source, 2) == 0) {
            data.triangles[t].v[2] = data.triangles[t + 1].v[2];
            data.triangles[t + 1].v[0] = data.triangles[t].v[1];
        }
    }
    double jitter = 0.2 * random_below(source, 2);
    for (uint32_t v = 0; v < data.vertex_count; v++) {
        data.vertices[v] = vec3_add(data.vertices[v], random_point(source, jitter));
    }
    if (data.triangle_count == 2 && random_below(source, 2) == 0) {
        data.vertices[2] = data.vertices[3];
        data.triangles[0] = (sv_triangle){{0, 1, 2}};
        data.triangle_count = 1;
        data.vertex_count = 3;
    }
    return data;
}

static sv_vec3 between(const sv_panel *panel, uint32_t from, uint32_t to) {
    const sv_vec3 *vertices = sv_mesh_get_data(panel->mesh)->vertices;
    return vec3_sub(sv_transform_point(&panel->transform, vertices[to]),
                    sv_transform_point(&panel->transform, vertices[from]));
}

static double area_of(const sv_panel *panel) {
    const sv_mesh_data *data = sv_mesh_get_data(panel->mesh);
    double area = 0;
    for (uint32_t t = 0; t < data->triangle_count; t++) {
        const uint32_t *v = data->triangles[t].v;
        area += vec3_length(vec3_cross(between(panel, v[0], v[1]), between(panel, v[0], v[2]))) / 2;
    }
    return area;
}

static void measure_arc(const sv_panel *panel, arc *piece) {
    const sv_mesh_analysis *analysis = sv_mesh_get_analysis(panel->mesh);
    for (uint32_t i = (uint32_t)piece->places[0]; i < piece->places[1]; i++) {
        sv_edge edge = analysis->edges[i % analysis->loops[0].edge_count];
        double share = fmin(i + 1, piece->places[1]) - fmax(i, piece->places[0]);
        piece->end_pieces[1] = share * vec3_length(between(panel, edge.v1, edge.v2));
        piece->end_pieces[0] = piece->length == 0 ? piece->end_pieces[1] : piece->end_pieces[0];
        piece->length += piece->end_pieces[1];
    }
}

static void cut_outline(pattern *p, uint32_t panel) {
    uint32_t edges = sv_mesh_get_analysis(p->table.meshes[panel])->loops[0].edge_count;
    double places[8];
    uint32_t wanted = 1 + random_below(&p->source, 7);
    uint32_t steps = random_below(&p->source, 2) == 0 ? 1 : 2 + random_below(&p->source, 30);
    for (uint32_t i = 0; i < wanted; i++) {
        places[i] = (double)random_below(&p->source, edges * steps) / steps;
    }
    qsort(places, wanted, sizeof *places, compare_doubles);
    places[wanted] = places[0] + edges;
    uint32_t first = p->arc_count;
    for (uint32_t i = 0; i < wanted; i++) {
        if (places[i] < places[i + 1]) {
            uint32_t index = p->arc_count++;
            p->parents[index] = index;
            p->arcs[index] = (arc){.panel = panel,
                                   .places = {places[i], places[i + 1]},
                                   .junctions = {index, i + 1 == wanted ? first : index + 1}};
            measure_arc(&p->table.panels[panel], &p->arcs[index]);
        }
    }
}

static arc reversed(arc a) {
    return (arc){a.panel,
                 {a.places[1], a.places[0]},
                 {a.junctions[1], a.junctions[0]},
                 a.length,
                 {a.end_pieces[1], a.end_pieces[0]}};
}

/* Draws `count` open arcs, turns them as they are sewn, and returns their total length. */
static double deal_side(pattern *p, uint32_t count, bool backwards) {
    double length = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t drawn = p->sewn_count + random_below(&p->source, p->arc_count - p->sewn_count);
        arc piece = p->arcs[drawn];
        p->arcs[drawn] = p->arcs[p->sewn_count];
        bool reverse = p->may_twist ? random_below(&p->source, 2) == 0
                                    : backwards != p->table.panels[piece.panel].transform.mirrored;
        p->arcs[p->sewn_count++] = reverse ? reversed(piece) : piece;
        length += piece.length;
    }
    return length;
}

typedef struct dealt_side {
    const arc *arcs;
    uint32_t count;
    double length;
} dealt_side;

static sv_seam_side list_side(pattern *p, dealt_side side, bool flip) {
    sv_seam_side listed = {&p->table.lists[p->table.list_count], 0};
    for (uint32_t i = 0; i < side.count; i++) {
        arc piece = flip ? reversed(side.arcs[side.count - 1 - i]) : side.arcs[i];
        table_extend(&p->table, &listed, piece.panel, piece.places[0], piece.places[1]);
    }
    return listed;
}

/* The s of the junction after an arc, and the shortest edge beside it. */
static sv_vec2 junction_after(dealt_side side, uint32_t index) {
    double distance = 0;
    for (uint32_t i = 0; i <= index; i++) {
        distance += side.arcs[i].length;
    }
    double edge = fmin(side.arcs[index].end_pieces[1], side.arcs[index + 1].end_pieces[0]);
    return (sv_vec2){distance / side.length, edge / side.length};
}

/* The sides' open arcs become the stretches between their junctions: one fewer, and one fewer again
 * wherever two junctions share a stitch. */
static void predict_seam(pattern *p, dealt_side a, dealt_side b) {
    join_roots(p->parents, a.arcs[0].junctions[0], b.arcs[0].junctions[0]);
    join_roots(p->parents, a.arcs[a.count - 1].junctions[1], b.arcs[b.count - 1].junctions[1]);
    p->euler++;
    for (uint32_t j = 0; j + 1 < b.count; j++) {
        join_roots(p->parents, b.arcs[j].junctions[1], b.arcs[j + 1].junctions[0]);
    }
    for (uint32_t i = 0; i + 1 < a.count; i++) {
        join_roots(p->parents, a.arcs[i].junctions[1], a.arcs[i + 1].junctions[0]);
        for (uint32_t j = 0; j + 1 < b.count; j++) {
            sv_vec2 on_a = junction_after(a, i);
            sv_vec2 on_b = junction_after(b, j);
            if (fabs(on_a.x - on_b.x) < fmin(on_a.y, on_b.y) / 4 * (1 - 1e-7)) {
                join_roots(p->parents, a.arcs[i].junctions[1], b.arcs[j].junctions[1]);
                p->euler++;
                p->tips += a.arcs[i].junctions[1] == b.arcs[j].junctions[1];
                p->tips += a.arcs[i + 1].junctions[0] == b.arcs[j + 1].junctions[0];
            }
        }
    }
}

static void deal_seam(pattern *p) {
    dealt_side sides[2];
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t left = p->arc_count - p->sewn_count - (1 - i);
        uint32_t most = random_below(&p->source, 3) == 0 ? 3 : 1;
        sides[i].arcs = &p->arcs[p->sewn_count];
        sides[i].count = 1 + random_below(&p->source, left < most ? left : most);
        sides[i].length = deal_side(p, sides[i].count, i == 1);
    }
    bool flip = random_below(&p->source, 2) == 0;
    sv_seam_side a = list_side(p, sides[0], false);
    table_add_seam(&p->table, a, list_side(p, sides[1], flip))->flip = flip;
    predict_seam(p, sides[0], sides[1]);
}

/* Where both sides have junctions, notches would change which of them predict_seam must merge. */
static void add_notches(pattern *p) {
    for (uint32_t seam = 0; seam < p->table.seam_count; seam++) {
        if (p->table.seams[seam].a.list_count > 1 && p->table.seams[seam].b.list_count > 1) {
            continue;
        }
        table_notches *notches = &p->table.notches[seam];
        notches->count = 1 + random_below(&p->source, TABLE_NOTCHES);
        uint32_t steps[2] = {0, 0};
        for (uint32_t i = 0; i < notches->count; i++) {
            steps[0] += 1 + random_below(&p->source, 59 / notches->count);
            steps[1] += 1 + random_below(&p->source, 59 / notches->count);
            notches->items[i] = (sv_notch){steps[0] / 60.0, steps[1] / 60.0};
        }
    }
}

static void make_pattern(pattern *p, uint32_t seed, bool notched) {
    *p = (pattern){.source = {seed}, .may_twist = seed % 4 == 0};
    uint32_t panel_count = 1 + random_below(&p->source, 4);
    for (uint32_t i = 0; i < panel_count; i++) {
        sv_mesh_data data = random_panel_data(&p->source);
        table_add_panel(&p->table, data, random_transform(&p->source));
        cut_outline(p, i);
        p->area += area_of(&p->table.panels[i]);
        p->euler++;
    }
    while (p->arc_count - p->sewn_count >= 2 &&
           (p->sewn_count == 0 || random_below(&p->source, 6) > 0)) {
        deal_seam(p);
    }
    for (uint32_t i = 0; i < p->arc_count; i++) {
        p->euler -= p->parents[i] != i;
    }
    if (notched) {
        add_notches(p);
    }
}

static void require_openings(pattern *p, const sewn_measures *got, uint32_t seed) {
    double lengths[TABLE_ROOM] = {0};
    for (uint32_t i = p->sewn_count; i < p->arc_count; i++) {
        join_roots(p->parents, p->arcs[i].junctions[0], p->arcs[i].junctions[1]);
    }
    for (uint32_t i = p->sewn_count; i < p->arc_count; i++) {
        lengths[root_of(p->parents, p->arcs[i].junctions[0])] += p->arcs[i].length;
    }
    qsort(lengths, TABLE_ROOM, sizeof *lengths, compare_doubles);
    uint32_t closed = TABLE_ROOM - got->opening_count;
    for (uint32_t i = 0; i < TABLE_ROOM; i++) {
        double length = i < closed ? 0 : got->openings[i - closed];
        REQUIRE(fabs(length - lengths[i]) < 1e-9, "seed %u: an opening is %g long, not %g", seed,
                length, lengths[i]);
    }
}

static bool warns_of_twist(sewing_table *table) {
    bool twisted = false;
    for (uint32_t i = 0; i < table->seam_count; i++) {
        sv_stitching stitching;
        sv_status status = table_stitch(table, i, &stitching);
        REQUIRE(status == SV_OK, "seam %u has no stitches", i);
        twisted = twisted || stitching.twisted;
        sv_stitching_free(&stitching);
    }
    return twisted;
}

static void require_same_after_shuffle(pattern *p, const sv_mesh_data *first, uint32_t seed) {
    sv_seam *seams = p->table.seams;
    for (uint32_t i = p->table.seam_count; i > 1; i--) {
        uint32_t other = random_below(&p->source, i);
        sv_seam last = seams[i - 1];
        seams[i - 1] = seams[other];
        seams[other] = last;
        table_notches notches = p->table.notches[i - 1];
        p->table.notches[i - 1] = p->table.notches[other];
        p->table.notches[other] = notches;
    }
    sv_sewn again;
    REQUIRE(table_sew(&p->table, SV_SEW_WELD, &again) == SV_OK, "seed %u: refused", seed);
    const sv_mesh_data *second = &again.data;
    REQUIRE(first->vertex_count == second->vertex_count &&
                first->triangle_count == second->triangle_count &&
                memcmp(first->vertices, second->vertices, first->vertex_count * sizeof(sv_vec3)) ==
                    0 &&
                memcmp(first->triangles, second->triangles,
                       first->triangle_count * sizeof(sv_triangle)) == 0,
            "seed %u: the seams' order changed the mesh", seed);
    sv_sewn_free(&again);
}

static sewn_measures measure_sound(const pattern *p, const sv_sewn *sewn, uint32_t seed) {
    sewn_measures got = measure_sewn(sewn);
    REQUIRE(got.crowded_edges == 0, "seed %u: an edge has three triangles", seed);
    REQUIRE(fabs(got.panel_area - p->area) < 1e-7 * p->area, "seed %u: cloth was lost", seed);
    REQUIRE(p->may_twist || got.inconsistent_edges == 0, "seed %u: a triangle was turned", seed);
    return got;
}

START_TEST(welding_gives_what_the_arcs_predict) {
    for (uint32_t seed = 0; seed < case_count(); seed++) {
        pattern p;
        make_pattern(&p, seed, _i == 1);
        sv_sewn sewn;
        REQUIRE(table_sew(&p.table, SV_SEW_WELD, &sewn) == SV_OK, "seed %u: %s", seed,
                p.table.error.message);
        sewn_measures got = measure_sound(&p, &sewn, seed);
        REQUIRE(got.euler == p.euler, "seed %u: Euler is %d, not %d", seed, got.euler, p.euler);
        REQUIRE(warns_of_twist(&p.table) == (got.inconsistent_edges > 0),
                "seed %u: the warning and the winding disagree", seed);
        require_openings(&p, &got, seed);
        require_same_after_shuffle(&p, &sewn.data, seed);
        sv_sewn_free(&sewn);
        table_clear(&p.table);
    }
}
END_TEST

static void require_open_arcs_alone(const pattern *p, double rim, uint32_t seed) {
    for (uint32_t i = p->sewn_count; i < p->arc_count; i++) {
        rim -= p->arcs[i].length;
    }
    REQUIRE(fabs(rim) < 1e-9, "seed %u: %g too much is open", seed, rim);
}

static void require_topology_of_weld(pattern *p, const sewn_measures *got, uint32_t seed) {
    if (p->tips >= 2) {
        return; /* the weld may merge them, which a bridge cannot; seed 7745 is such a case */
    }
    sv_sewn welded;
    REQUIRE(table_sew(&p->table, SV_SEW_WELD, &welded) == SV_OK, "seed %u: refused", seed);
    sewn_measures wanted = measure_sewn(&welded);
    sv_sewn_free(&welded);
    REQUIRE(got->opening_count == wanted.opening_count && got->euler == wanted.euler &&
                got->components == wanted.components,
            "seed %u: openings, Euler number and components are %u, %d, %u, not %u, %d, %u", seed,
            got->opening_count, got->euler, got->components, wanted.opening_count, wanted.euler,
            wanted.components);
}

START_TEST(bridging_has_the_welds_topology_and_refuses_only_a_few_twists) {
    uint32_t refusals = 0;
    for (uint32_t seed = 0; seed < case_count(); seed++) {
        pattern p;
        make_pattern(&p, seed, _i == 1);
        sv_sewn sewn;
        sv_status status = table_sew(&p.table, SV_SEW_BRIDGE, &sewn);
        if (status == SV_OK) {
            sewn_measures got = measure_sound(&p, &sewn, seed);
            require_open_arcs_alone(&p, got.panel_rim, seed);
            require_topology_of_weld(&p, &got, seed);
        } else {
            REQUIRE(status == SV_CANNOT_SEW && warns_of_twist(&p.table), "seed %u: %s", seed,
                    p.table.error.message);
            refusals++;
        }
        sv_sewn_free(&sewn);
        table_clear(&p.table);
    }
    ck_assert_uint_le(refusals, case_count() / 50);
}
END_TEST

/* A notch may move by a hundredth of an edge, and no edge is longer than its side. */
static bool has_stitch_at(const sv_stitching *stitching, sv_notch notch) {
    for (size_t i = 0; i < stitching->stitch_count; i++) {
        const sv_stitch *stitch = &stitching->stitches[i];
        if (fabs(stitch->a.s - notch.a) <= 0.01 && fabs(stitch->b.s - notch.b) <= 0.01) {
            return true;
        }
    }
    return false;
}

static void require_notches_meet(pattern *p, uint32_t seam, uint32_t seed) {
    sv_stitching got;
    REQUIRE(table_stitch(&p->table, seam, &got) == SV_OK, "seed %u: no stitches", seed);
    for (size_t i = 1; i < got.stitch_count; i++) {
        const sv_stitch *at = &got.stitches[i];
        REQUIRE(at->a.s >= at[-1].a.s && at->b.s >= at[-1].b.s, "seed %u: stitches cross", seed);
    }
    const table_notches *notches = &p->table.notches[seam];
    for (uint32_t i = 0; i < notches->count; i++) {
        REQUIRE(has_stitch_at(&got, notches->items[i]), "seed %u: notch %u is missed", seed, i);
    }
    sv_stitching_free(&got);
}

START_TEST(notches_meet_and_the_chosen_flip_is_not_twisted) {
    for (uint32_t seed = 0; seed < case_count(); seed++) {
        pattern p;
        make_pattern(&p, seed, true);
        sv_garment garment = table_garment(&p.table);
        for (uint32_t seam = 0; seam < garment.seam_count; seam++) {
            require_notches_meet(&p, seam, seed);
            bool flip = false;
            sv_status status = sv_seam_choose_flip(&garment, seam, NULL, &flip, NULL);
            REQUIRE(status == SV_OK && (p.may_twist || flip == garment.seams[seam].flip),
                    "seed %u: seam %u is given the twisted direction", seed, seam);
        }
        table_clear(&p.table);
    }
}
END_TEST

void add_tests(TCase *tests) {
    /* Each runs without notches, and then with them. */
    tcase_add_loop_test(tests, welding_gives_what_the_arcs_predict, 0, 2);
    tcase_add_loop_test(tests, bridging_has_the_welds_topology_and_refuses_only_a_few_twists, 0, 2);
    tcase_add_test(tests, notches_meet_and_the_chosen_flip_is_not_twisted);
}
