/* The AVX2 shortcut against the full search on the portable engine, bit for bit. */
#include "geometry/query/raycast_avx2.h"
#include "support/shapes.h"
#include "support/soups.h"
#include "support/suite.h"

#include <selvage/ray.h>

enum {
    RAY_COUNT = 4000
};

static const struct {
    double scale, offset;
} PLACEMENTS[] = {{1, 0}, {1e-20, 0}, {1e20, 0}, {1, 1e6}, {1e-3, -3e2}};

/* A wavy sheet, a flat grid, scattered triangles or needles. */
static sv_mesh *placed_mesh(random_source *source, int kind, double scale, double offset) {
    sv_mesh_data data = kind == 0   ? wavy_sheet_data(40)
                        : kind == 1 ? grid_data(9, 30)
                        : kind == 2 ? random_soup_data(source, SOUP_SCATTERED, 100)
                                    : random_soup_data(source, SOUP_NEEDLES, 100);
    for (uint32_t v = 0; v < data.vertex_count; v++) {
        data.vertices[v] = vec3_add(vec3_scale(data.vertices[v], scale), (sv_vec3){offset, 0, 0});
    }
    return mesh_of(data);
}

/* Many pass a hair from an edge, where the prefilter's rounding matters, and some follow an axis.
 */
static sv_ray ray_at(random_source *source, const sv_panel *panel, double scale) {
    const sv_mesh_data *data = &panel->mesh->data;
    const sv_vec3 *corners[3];
    sv_corners_of(data, random_below(source, data->triangle_count), corners);
    sv_vec3 on_edge = vec3_lerp(*corners[0], *corners[1], random_between(source, 0, 1));
    sv_vec3 target = vec3_lerp(on_edge, *corners[2], pow(10, random_between(source, -9, 0)));
    sv_vec3 away = random_point(source, scale * pow(10, random_between(source, -2, 3)));
    away = random_below(source, 8) == 0 ? (sv_vec3){0, 0, away.z} : away;
    sv_ray ray;
    REQUIRE(sv_ray_from_points(sv_transform_point(&panel->transform, vec3_add(target, away)),
                               sv_transform_point(&panel->transform, target), &ray, NULL) == SV_OK,
            "no ray");
    return ray;
}

static bool same_vector(sv_vec3 a, sv_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool same_hit(const sv_hit *a, const sv_hit *b) {
    return a->triangle == b->triangle && a->distance == b->distance &&
           a->front_face == b->front_face && same_vector(a->point, b->point) &&
           same_vector(a->normal, b->normal) && same_vector(a->barycentric, b->barycentric);
}

/* Returns whether there is a hit. */
static bool cast_both_ways(sv_mesh *mesh, const sv_panel *panel, sv_ray ray,
                           const sv_raycast_options *options, sv_hit *wanted) {
    mesh->bvh->engine = &SV_BVH_PORTABLE_ENGINE;
    bool is_hit = sv_raycast(panel, ray, options, wanted);
    mesh->bvh->engine = sv_bvh_fastest_engine();
    sv_hit got;
    REQUIRE(sv_raycast(panel, ray, options, &got) == is_hit, "only one engine hits");
    REQUIRE(!is_hit || same_hit(&got, wanted), "the hits differ");
    return is_hit;
}

START_TEST(the_shortcut_gives_the_bits_of_the_full_search) {
    random_source source = {(uint64_t)_i};
    double scale = PLACEMENTS[_i / 4].scale;
    sv_mesh *mesh = placed_mesh(&source, _i % 4, scale, PLACEMENTS[_i / 4].offset);
    int decided = 0;
    for (int i = 0; i < RAY_COUNT; i++) {
        sv_panel panel = panel_of(mesh);
        panel.transform = i % 2 == 0 && scale >= 1e-3 ? random_transform(&source) : panel.transform;
        sv_ray ray = ray_at(&source, &panel, scale);
        sv_raycast_options options = {(sv_side)random_below(&source, 3), 0, INFINITY};
        sv_hit hit;
        unsigned packs;
        decided += !sv_shortcut_applies(mesh->bvh) ||
                   sv_shortcut_first_hit(&panel, &ray, &options, &hit, &packs) == SV_SHORTCUT_HIT;
        if (cast_both_ways(mesh, &panel, ray, &options, &hit)) {
            options.near = options.far = hit.distance;
            REQUIRE(cast_both_ways(mesh, &panel, ray, &options, &hit),
                    "the range is not inclusive");
            options = (sv_raycast_options){options.side, nextafter(hit.distance, INFINITY), 1e300};
            cast_both_ways(mesh, &panel, ray, &options, &hit);
        }
    }
    ck_assert(mesh->bvh->is_ordinary || _i % 4 == 3);
    ck_assert_int_gt(decided, RAY_COUNT / 4);
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(cracks_islands_and_extremes_are_left_to_the_full_search) {
    sv_mesh_data data = grid_data(30, 30);
    if (_i == 0) {
        data.triangles[77] = (sv_triangle){{0, 1, 2}};
    } else if (_i == 1) {
        data.vertices[0].x = -1e12;
    }
    for (uint32_t v = 0; _i >= 2 && v < data.vertex_count; v++) {
        data.vertices[v] = _i == 2 ? vec3_scale(data.vertices[v], 1e100)
                                   : vec3_add(data.vertices[v], (sv_vec3){1e12, 0, 0});
    }
    sv_mesh *mesh = mesh_of(data);
    ck_assert(!sv_shortcut_applies(mesh->bvh));
    sv_mesh_destroy(mesh);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_shortcut_gives_the_bits_of_the_full_search, 0,
                        4 * sizeof PLACEMENTS / sizeof *PLACEMENTS);
    tcase_add_loop_test(tests, cracks_islands_and_extremes_are_left_to_the_full_search, 0, 4);
}
