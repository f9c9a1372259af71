#include "formats/read/triangulate.h"
#include "geometry/base/vector.h"
#include "support/random.h"
#include "support/shapes.h"
#include "support/suite.h"

#include <stdlib.h>

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

static double twice_area(sv_vec2 a, sv_vec2 b, sv_vec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

typedef struct placement {
    sv_vec3 origin, x_axis, y_axis;
    uint32_t first; /* the corner to start from */
} placement;

static const placement FLAT = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, 0};

static placement random_placement(random_source *random, uint32_t count) {
    static const double scales[] = {1, 1e-9, 1e-200, 1e200};
    double scale = scales[random_below(random, COUNT(scales))];
    double distance = random_below(random, 2) == 0 ? 1 : 1e7;
    return (placement){vec3_scale(random_point(random, distance), scale),
                       vec3_scale(random_point(random, 1), scale),
                       vec3_scale(random_point(random, 1), scale), random_below(random, count)};
}

/* Requires that no triangle is flipped and that their areas add up to the counter-clockwise
 * polygon's. Returns how many are flat. */
static uint32_t check_cover(const sv_vec2 *points, uint32_t count, placement place) {
    if (count < 3) {
        abort();
    }
    sv_vec3 *corners = must_allocate(count, sizeof *corners);
    sv_triangle *triangles = must_allocate(count - 2, sizeof *triangles);
    double area = 0;
    for (uint32_t i = 0; i < count; i++) {
        sv_vec2 point = points[(i + place.first) % count];
        corners[i] = vec3_add(place.origin, vec3_add(vec3_scale(place.x_axis, point.x),
                                                     vec3_scale(place.y_axis, point.y)));
        area += twice_area(points[0], points[i], points[(i + 1) % count]);
    }
    REQUIRE(sv_triangulate(corners, count, triangles, &(uint64_t){0}), "out of memory");
    double covered = 0;
    uint32_t flat = 0;
    for (uint32_t i = 0; i < count - 2; i++) {
        const uint32_t *v = triangles[i].v;
        double piece =
            twice_area(points[(v[0] + place.first) % count], points[(v[1] + place.first) % count],
                       points[(v[2] + place.first) % count]);
        REQUIRE(piece >= 0, "triangle %u of %u corners is flipped", i, count);
        covered += piece;
        flat += piece == 0;
    }
    ASSERT_NEAR(covered, area, 1e-9 * area);
    free(corners);
    free(triangles);
    return flat;
}

static void check_everywhere(const sv_vec2 *points, uint32_t count, uint32_t most_flat) {
    random_source random = {count};
    for (int i = 0; i < 200; i++) {
        uint32_t flat =
            check_cover(points, count, i == 0 ? FLAT : random_placement(&random, count));
        REQUIRE(flat <= most_flat, "%u flat triangles from %u corners", flat, count);
    }
}

START_TEST(a_convex_polygon_is_a_fan_even_when_warped) {
    sv_vec3 corners[] = {{0, 0, 0}, {2, 0, 0.5}, {3, 1, 0}, {2, 3, 0.5}, {0, 2, 0}};
    sv_triangle triangles[3];
    ck_assert(sv_triangulate(corners, 5, triangles, &(uint64_t){0}));
    sv_triangle fan[] = {{{0, 1, 2}}, {{0, 2, 3}}, {{0, 3, 4}}};
    ck_assert_mem_eq(triangles, fan, sizeof fan);
}
END_TEST

START_TEST(a_warped_arrowhead_is_cut_at_its_notch) {
    sv_vec3 corners[] = {{0, 0, 0}, {2, 3, 0.1}, {4, 0, 0}, {2, 4, -0.1}};
    sv_triangle triangles[2];
    ck_assert(sv_triangulate(corners, 4, triangles, &(uint64_t){0}));
    for (int i = 0; i < 2; i++) {
        uint32_t used = 1U << triangles[i].v[0] | 1U << triangles[i].v[1] | 1U << triangles[i].v[2];
        ck_assert_uint_eq(used & 0xAU, 0xAU);
    }
}
END_TEST

START_TEST(awkward_outlines_are_covered_exactly) {
    static const sv_vec2 straight[] = {{0, 0}, {1, 0}, {2, 0}, {3, 0},
                                       {2, 1}, {1, 2}, {0, 3}, {0, 1}};
    static const sv_vec2 keyhole[] = {{0, 0}, {6, 0}, {6, 6}, {0, 6}, {0, 0},
                                      {2, 2}, {2, 4}, {4, 4}, {4, 2}, {2, 2}};
    static const sv_vec2 bent_bridge[] = {{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0}, {3, 1},
                                          {4, 4}, {4, 6}, {6, 6}, {6, 4}, {4, 4}, {3, 1}};
    static const sv_vec2 repeated[] = {{0, 0}, {2, 3}, {2, 3}, {4, 0}, {2, 4}, {2, 4}, {0, 0}};
    static const sv_vec2 thread[] = {{0, 0}, {2, 0}, {4, 3}, {6, 0}, {8, 0},
                                     {8, 1}, {6, 0}, {4, 3}, {2, 0}, {0, 1}};
    check_everywhere(straight, COUNT(straight), 0);
    check_everywhere(keyhole, COUNT(keyhole), 0);
    check_everywhere(bent_bridge, COUNT(bent_bridge), 0);
    check_everywhere(repeated, COUNT(repeated), 3);
    check_everywhere(thread, COUNT(thread), 6);
}
END_TEST

enum {
    GRID = 9
};

/* Random cells that join through their sides, away from the grid's border. */
static void grow_cells(random_source *random, bool cells[GRID][GRID]) {
    cells[GRID / 2][GRID / 2] = true;
    for (uint32_t tries = random_below(random, 200); tries > 0; tries--) {
        uint32_t x = 1 + random_below(random, GRID - 2);
        uint32_t y = 1 + random_below(random, GRID - 2);
        cells[x][y] |= cells[x - 1][y] + cells[x + 1][y] + cells[x][y - 1] + cells[x][y + 1] == 1;
    }
}

/* Walks round the cells with them on the left. The outline is full of straight corners, and
 * touches itself where cells meet diagonally. */
static uint32_t trace_cells(bool cells[GRID][GRID], sv_vec2 *points) {
    static const int steps[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    static const int left_cells[4][2] = {{0, 0}, {-1, 0}, {-1, -1}, {0, -1}};
    int start = 0;
    while (!cells[start % GRID][start / GRID]) {
        start++;
    }
    int x = start % GRID;
    int y = start / GRID;
    int heading = 0;
    uint32_t count = 0;
    do {
        points[count++] = (sv_vec2){x, y};
        x += steps[heading][0];
        y += steps[heading][1];
        int right = (heading + 3) % 4;
        if (!cells[x + left_cells[heading][0]][y + left_cells[heading][1]]) {
            heading = (heading + 1) % 4;
        } else if (cells[x + left_cells[right][0]][y + left_cells[right][1]]) {
            heading = right;
        }
    } while (y * GRID + x != start);
    return count;
}

START_TEST(random_outlines_of_cells_are_covered_exactly) {
    random_source random = {3};
    for (int i = 0; i < 2000; i++) {
        bool cells[GRID][GRID] = {{false}};
        sv_vec2 points[4 * GRID * GRID];
        grow_cells(&random, cells);
        uint32_t count = trace_cells(cells, points);
        REQUIRE(check_cover(points, count, random_placement(&random, count)) == 0,
                "outline %d has a flat triangle", i);
    }
}
END_TEST

START_TEST(ten_thousand_corners_are_covered_exactly) {
    enum {
        CORNERS = 10000
    };
    static sv_vec2 star[CORNERS];
    static sv_vec2 spiral[CORNERS];
    random_source random = {4};
    for (int i = 0; i < CORNERS; i++) {
        double angle = 2 * M_PI * i / CORNERS;
        double radius = random_between(&random, 0.2, 1);
        star[i] = (sv_vec2){radius * cos(angle), radius * sin(angle)};
        angle = 0.02 * (i < CORNERS / 2 ? i : CORNERS - 1 - i);
        radius = angle + (i < CORNERS / 2 ? 4 : 1);
        spiral[i] = (sv_vec2){radius * cos(angle), radius * sin(angle)};
    }
    ck_assert_uint_eq(check_cover(star, CORNERS, FLAT), 0);
    ck_assert_uint_eq(check_cover(spiral, CORNERS, FLAT), 0);
}
END_TEST

START_TEST(a_tangled_outline_still_uses_every_corner) {
    enum {
        MOST = 40
    };
    random_source random = {5};
    for (int i = 0; i < 2000; i++) {
        uint32_t count = 3 + random_below(&random, MOST - 2);
        sv_vec3 corners[MOST];
        for (uint32_t k = 0; k < count; k++) {
            corners[k] = (sv_vec3){random_below(&random, 4), random_below(&random, 4), i % 2 * k};
        }
        sv_triangle triangles[MOST] = {{{0}}};
        REQUIRE(sv_triangulate(corners, count, triangles, &(uint64_t){0}), "out of memory");
        uint64_t used = 0;
        for (uint32_t k = 0; k < count - 2; k++) {
            const uint32_t *v = triangles[k].v;
            REQUIRE(v[0] != v[1] && v[1] != v[2] && v[2] != v[0], "outline %d repeats a corner", i);
            used |= UINT64_C(1) << v[0] | UINT64_C(1) << v[1] | UINT64_C(1) << v[2];
        }
        REQUIRE(used == (UINT64_C(1) << count) - 1, "outline %d lost a corner", i);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_convex_polygon_is_a_fan_even_when_warped);
    tcase_add_test(tests, a_warped_arrowhead_is_cut_at_its_notch);
    tcase_add_test(tests, awkward_outlines_are_covered_exactly);
    tcase_add_test(tests, random_outlines_of_cells_are_covered_exactly);
    tcase_add_test(tests, ten_thousand_corners_are_covered_exactly);
    tcase_add_test(tests, a_tangled_outline_still_uses_every_corner);
}
