/* The tree must lose no triangle that brute force finds, and stay small and shallow. */
#include "geometry/query/raycast_search.h"
#include "support/shapes.h"
#include "support/soups.h"
#include "support/suite.h"

#include <stdlib.h>

typedef struct placement {
    double scale;
    double offset;
} placement;

static const placement PLACEMENTS[] = {
    {1, 0}, {1e-300, 0}, {1e300, 0}, {1e-9, 1}, {1, 1e7}, {1, 1e15},
};

static sv_mesh *placed_soup(random_source *source, soup_kind kind, placement at) {
    sv_mesh_data data = random_soup_data(source, kind, 1 + random_below(source, 400));
    for (uint32_t v = 0; v < data.vertex_count; v++) {
        data.vertices[v] = vec3_add(vec3_scale(data.vertices[v], at.scale),
                                    (sv_vec3){at.offset, -at.offset, at.offset});
    }
    return mesh_of(data);
}

/* At a corner or an edge, which is where boxes end; often along an axis, often from afar. */
static sv_ray grazing_ray(random_source *source, const sv_mesh_data *data, double scale) {
    const sv_vec3 *corners[3];
    sv_corners_of(data, random_below(source, data->triangle_count), corners);
    sv_vec3 target = vec3_lerp(*corners[0], *corners[1], random_below(source, 3) / 2.0);
    sv_vec3 direction = random_point(source, 1);
    direction.x *= random_below(source, 2);
    direction.y *= random_below(source, 2);
    vec3_normalize(direction, &direction);
    double away = fmin(scale * pow(10, random_between(source, -2, 12)), 1e305);
    return (sv_ray){vec3_sub(target, vec3_scale(direction, away)), direction};
}

/* Counts the crossings within the search's range, and keeps the first. */
static uint32_t brute_force(const sv_ray_search *search, sv_ray_find *first) {
    uint32_t count = 0;
    for (uint32_t t = 0; t < search->mesh->data.triangle_count; t++) {
        const sv_vec3 *corners[3];
        sv_corners_of(&search->mesh->data, t, corners);
        sv_crossing crossing;
        if (sv_cross_triangle(&search->frame, corners, &crossing) &&
            crossing.distance >= search->options.near && crossing.distance <= search->options.far) {
            if (count++ == 0 || crossing.depth < first->crossing.depth) {
                *first = (sv_ray_find){.crossing = crossing, .triangle = t};
            }
        }
    }
    return count;
}

static bool check_ray(const sv_panel *panel, sv_ray ray, sv_raycast_options options, sv_hit *hit) {
    sv_ray_search search;
    uint32_t found = 0;
    if (sv_ray_search_start(&search, panel, &ray, &options)) {
        for (sv_ray_find find; sv_ray_search_next(&search, NULL, &find);) {
            found++;
        }
    }
    sv_ray_find first = {0};
    uint32_t wanted = brute_force(&search, &first);
    REQUIRE(found == wanted, "the tree gave %u triangles of %u", found, wanted);
    bool has_hit = sv_raycast(panel, ray, &options, hit);
    if (has_hit && search.crack != SV_NONE) {
        /* A ray in a crack may also find what lies just beside it, but loses nothing. */
        REQUIRE(wanted == 0 || hit->distance <= first.crossing.distance, "a nearer hit was lost");
        return wanted > 0 && hit->triangle == first.triangle &&
               hit->distance == first.crossing.distance;
    }
    REQUIRE(has_hit == (wanted > 0), "hit or miss differs");
    REQUIRE(wanted == 0 || hit->triangle == first.triangle, "the first hit differs");
    return wanted > 0;
}

START_TEST(the_tree_agrees_with_brute_force) {
    random_source source = {(uint64_t)_i};
    int hits = 0;
    for (size_t p = 0; p < sizeof PLACEMENTS / sizeof *PLACEMENTS; p++) {
        sv_mesh *mesh = placed_soup(&source, (soup_kind)(_i % SOUP_KIND_COUNT), PLACEMENTS[p]);
        sv_panel panel = panel_of(mesh);
        for (int i = 0; i < 60; i++) {
            mesh->bvh->engine = i % 2 == 0 ? sv_bvh_fastest_engine() : &SV_BVH_PORTABLE_ENGINE;
            sv_ray ray = grazing_ray(&source, &mesh->data, PLACEMENTS[p].scale);
            sv_hit hit;
            if (check_ray(&panel, ray, sv_raycast_default_options(), &hit)) {
                sv_raycast_options exactly = {SV_SIDE_DOUBLE, hit.distance, hit.distance};
                REQUIRE(check_ray(&panel, ray, exactly, &hit), "the range is not inclusive");
                hits++;
            }
        }
        sv_mesh_destroy(mesh);
    }
    ck_assert_int_gt(hits, 40);
}
END_TEST

/* Clusters of very different sizes and places, so with islands within islands. */
START_TEST(islands_agree_with_brute_force) {
    static const placement CLUSTERS[] = {{1, 0},     {1, 1e6},  {1e-7, 1e6}, {1, -1e12},
                                         {1e-25, 0}, {1, 1e20}, {1e30, 0},   {1e-200, 0}};
    const uint32_t cluster_count = 2 + (uint32_t)_i % 7;
    random_source source = {(uint64_t)_i};
    sv_mesh_data data = random_soup_data(&source, (soup_kind)(_i % SOUP_KIND_COUNT), 600);
    for (uint32_t v = 0; v < data.vertex_count; v++) {
        placement at = CLUSTERS[v / 3 % cluster_count];
        data.vertices[v] =
            vec3_add(vec3_scale(data.vertices[v], at.scale), (sv_vec3){at.offset, 0, 0});
    }
    sv_mesh *mesh = mesh_of(data);
    sv_panel panel = panel_of(mesh);
    int hits = 0;
    for (uint32_t i = 0; i < 200; i++) {
        mesh->bvh->engine = i % 2 == 0 ? sv_bvh_fastest_engine() : &SV_BVH_PORTABLE_ENGINE;
        double scale = CLUSTERS[random_below(&source, cluster_count)].scale;
        sv_ray ray = grazing_ray(&source, &mesh->data, scale);
        sv_hit hit;
        if (check_ray(&panel, ray, sv_raycast_default_options(), &hit)) {
            sv_raycast_options exactly = {SV_SIDE_DOUBLE, hit.distance, hit.distance};
            REQUIRE(check_ray(&panel, ray, exactly, &hit), "the range is not inclusive");
            hits++;
        }
    }
    ck_assert_int_gt(hits, 10);
    sv_mesh_destroy(mesh);
}
END_TEST

enum {
    MOST_FINDS = 400
};

/* In the order of the walk. */
static int list_finds(sv_mesh *mesh, const sv_bvh_engine *engine, sv_ray ray,
                      sv_ray_find finds[MOST_FINDS + 1]) {
    mesh->bvh->engine = engine;
    sv_panel panel = panel_of(mesh);
    sv_ray_search search;
    int count = 0;
    if (sv_ray_search_start(&search, &panel, &ray, NULL)) {
        while (sv_ray_search_next(&search, NULL, &finds[count])) {
            count++;
        }
    }
    return count;
}

START_TEST(both_engines_find_the_same_in_the_same_order) {
    random_source source = {(uint64_t)_i};
    static sv_ray_find fast[MOST_FINDS + 1];
    static sv_ray_find portable[MOST_FINDS + 1];
    int total = 0;
    for (size_t p = 0; p < sizeof PLACEMENTS / sizeof *PLACEMENTS; p++) {
        sv_mesh *mesh = placed_soup(&source, (soup_kind)_i, PLACEMENTS[p]);
        for (int i = 0; i < 200; i++) {
            sv_ray ray = grazing_ray(&source, &mesh->data, PLACEMENTS[p].scale);
            int count = list_finds(mesh, sv_bvh_fastest_engine(), ray, fast);
            REQUIRE(list_finds(mesh, &SV_BVH_PORTABLE_ENGINE, ray, portable) == count,
                    "the counts differ");
            for (int n = 0; n < count; n++) {
                REQUIRE(fast[n].triangle == portable[n].triangle &&
                            fast[n].crossing.depth == portable[n].crossing.depth,
                        "a find differs");
            }
            total += count;
        }
        sv_mesh_destroy(mesh);
    }
    ck_assert_int_gt(total, 100);
}
END_TEST

/* Floats cannot tell on which side of an edge these rays pass, so the prefilter must keep both
 * sides.
 */
START_TEST(rays_a_hair_from_an_edge_agree_with_brute_force) {
    random_source source = {1};
    sv_mesh *mesh = mesh_of(wavy_sheet_data(12));
    sv_panel panel = panel_of(mesh);
    int hits = 0;
    for (int i = 0; i < 3000; i++) {
        const sv_vec3 *corners[3];
        sv_corners_of(&mesh->data, random_below(&source, mesh->data.triangle_count), corners);
        sv_vec3 on_edge = vec3_lerp(*corners[0], *corners[1], random_between(&source, 0, 1));
        sv_vec3 target = vec3_lerp(on_edge, *corners[2], pow(10, random_between(&source, -14, -6)));
        sv_ray ray;
        ck_assert_int_eq(
            sv_ray_from_points(vec3_add(target, random_point(&source, 5)), target, &ray, NULL),
            SV_OK);
        sv_hit hit;
        hits += check_ray(&panel, ray, sv_raycast_default_options(), &hit);
    }
    ck_assert_int_gt(hits, 2900);
    sv_mesh_destroy(mesh);
}
END_TEST

/* Counts below, at and above the number of lanes, with invalid rays among the others. */
START_TEST(a_batch_answers_as_its_rays_do_alone) {
    enum {
        MOST_RAYS = 40
    };
    random_source source = {(uint64_t)_i};
    sv_mesh *mesh = mesh_of(random_soup_data(&source, (soup_kind)_i, 500));
    sv_panel panel = panel_of(mesh);
    for (size_t count = 0; count <= MOST_RAYS; count++) {
        sv_batch_ray rays[MOST_RAYS];
        sv_batch_hit hits[MOST_RAYS];
        for (size_t i = 0; i < count; i++) {
            sv_vec3 from = random_point(&source, 2);
            sv_vec3 along =
                vec3_scale(vec3_sub(random_point(&source, 1), from), random_below(&source, 5));
            rays[i] = (sv_batch_ray){{(float)from.x, (float)from.y, (float)from.z},
                                     {(float)along.x, (float)along.y, (float)along.z}};
        }
        sv_raycast_batch(mesh, rays, count, NULL, hits);
        for (size_t i = 0; i < count; i++) {
            const float *from = rays[i].origin;
            const float *along = rays[i].direction;
            sv_ray ray = {{from[0], from[1], from[2]}, {along[0], along[1], along[2]}};
            sv_hit hit = {.triangle = SV_NONE, .distance = INFINITY};
            if (vec3_normalize(ray.direction, &ray.direction)) {
                sv_raycast(&panel, ray, NULL, &hit);
            }
            REQUIRE(hits[i].triangle == hit.triangle && hits[i].distance == (float)hit.distance,
                    "ray %zu of %zu differs", i, count);
        }
    }
    sv_mesh_destroy(mesh);
}
END_TEST

/* Adds the triangles below `child` to the list, and returns the number of nodes on the longest way
 * down. */
static int list_triangles(const sv_bvh *bvh, uint32_t child, uint32_t **list) {
    if (sv_bvh_child_kind(child) == SV_BVH_PACK) {
        const sv_bvh_pack *pack = sv_bvh_at(bvh, child);
        for (unsigned slot = 0; slot < pack->triangle_count; slot++) {
            *(*list)++ = pack->triangles[slot];
        }
        return pack->next != 0 ? list_triangles(bvh, pack->next, list) : 0;
    }
    if (sv_bvh_child_kind(child) == SV_BVH_ISLAND) {
        const sv_bvh_island *island = sv_bvh_at(bvh, child);
        return list_triangles(bvh, island->root, list);
    }
    const sv_bvh_node *node = sv_bvh_at(bvh, child);
    int deepest = 0;
    for (int slot = 0; slot < SV_BVH_WIDTH && node->children[slot] != 0; slot++) {
        int depth = list_triangles(bvh, node->children[slot], list);
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest + 1;
}

START_TEST(any_tree_is_small_shallow_and_repeatable) {
    const uint32_t count = 20000;
    random_source source = {1};
    sv_mesh_data data = random_soup_data(&source, (soup_kind)_i, count);
    uint32_t *orders = must_allocate(2 * count, sizeof *orders);
    uint32_t *end = orders;
    for (int build = 0; build < 2; build++) {
        sv_bvh *bvh = sv_bvh_create(&data, (sv_box){{-2, -2, -2}, {2, 2, 2}}, NULL);
        ck_assert_uint_le(sv_bvh_memory(bvh), 125 * count); /* though no vertex is shared */
        ck_assert_int_le(list_triangles(bvh, 0, &end), SV_BVH_MAX_DEPTH);
        sv_bvh_destroy(bvh);
    }
    ck_assert_ptr_eq(end, orders + 2 * count);
    ck_assert_mem_eq(orders, orders + count, count * sizeof *orders);
    free(orders);
    sv_mesh_data_free(&data);
}
END_TEST

START_TEST(a_sheet_costs_no_more_for_repeating_its_vertices) {
    sv_mesh_data sheet = wavy_sheet_data(100);
    sv_mesh_data soup = soup_data(sheet.triangle_count);
    for (uint32_t v = 0; v < soup.vertex_count; v++) {
        soup.vertices[v] = sheet.vertices[sheet.triangles[v / 3].v[v % 3]];
    }
    sv_mesh *indexed = mesh_of(sheet);
    sv_mesh *repeated = mesh_of(soup);
    ck_assert_uint_le(sv_bvh_memory(indexed->bvh), 55 * indexed->data.triangle_count);
    ck_assert_uint_eq(sv_bvh_memory(repeated->bvh), sv_bvh_memory(indexed->bvh));
    sv_mesh_destroy(indexed);
    sv_mesh_destroy(repeated);
}
END_TEST

START_TEST(a_ray_at_a_sheet_tests_few_triangles_despite_a_stray_vertex) {
    sv_mesh_data sheet = wavy_sheet_data(150);
    sheet.vertices[0].x = -_i * 1e9;
    sv_mesh *mesh = mesh_of(sheet);
    sv_panel panel = panel_of(mesh);
    random_source source = {1};
    const uint32_t ray_count = 1000;
    uint32_t packs = 0;
    uint32_t tested = 0;
    for (uint32_t i = 0; i < ray_count; i++) {
        sv_ray_search search;
        sv_ray ray = grazing_ray(&source, &mesh->data, 1);
        ck_assert(sv_ray_search_start(&search, &panel, &ray, NULL));
        for (const sv_bvh_pack *pack; (pack = sv_bvh_walk_next(&search.walk)) != NULL; packs++) {
            tested += __builtin_popcount(sv_bvh_walk_prefilter(&search.walk, pack, &search.frame));
        }
    }
    ck_assert_uint_lt(packs, 4 * ray_count);
    ck_assert_uint_lt(tested, 6 * ray_count);
    sv_mesh_destroy(mesh);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_tree_agrees_with_brute_force, 0, 3 * SOUP_KIND_COUNT);
    tcase_add_loop_test(tests, islands_agree_with_brute_force, 0, 21);
    tcase_add_loop_test(tests, both_engines_find_the_same_in_the_same_order, 0, SOUP_KIND_COUNT);
    tcase_add_test(tests, rays_a_hair_from_an_edge_agree_with_brute_force);
    tcase_add_loop_test(tests, a_batch_answers_as_its_rays_do_alone, 0, SOUP_KIND_COUNT);
    tcase_add_loop_test(tests, any_tree_is_small_shallow_and_repeatable, 0, SOUP_KIND_COUNT);
    tcase_add_test(tests, a_sheet_costs_no_more_for_repeating_its_vertices);
    tcase_add_loop_test(tests, a_ray_at_a_sheet_tests_few_triangles_despite_a_stray_vertex, 0, 2);
}
