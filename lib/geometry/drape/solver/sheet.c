/* Hinges use the quadratic energy of Bergou and others, "A Quadratic Bending Model for Inextensible
 * Surfaces". Stiffness is scaled by area, so that a fabric behaves alike on any mesh. */
#include "geometry/drape/solver/sheet.h"

/* Squeezed cloth buckles into wrinkles that are finer than the mesh. An edge gives way by about
 * this strain at that load; one that did not would crumple the mesh like paper. */
static const double BUCKLING_STRAIN = 0.02;
static const double FIRMING = 4; /* the factor by which sv_sheet_firm_up lessens that */
static const double PI_SQUARED = 9.869604401089358;

static const double LEAST_AREA = 1e-12;

/* An edge of a triangle, from `corner` to the next. */
typedef struct side {
    uint64_t key;
    uint32_t triangle;
    uint32_t corner;
} side;

static double rest_area(const sv_cut_panels *cut, uint32_t triangle) {
    sv_corners corners = corners_of(cut->points, cut->triangles[triangle]);
    return larger(length_of(area_vector(&corners)) / 2, LEAST_AREA);
}

static const sv_material *material_of(const sv_cut_panels *cut, uint32_t triangle) {
    return &cut->materials[cut->panels[cut->triangles[triangle].v[0]]];
}

static uint32_t corner_after(const sv_triangle *triangles, const side *side, uint32_t steps) {
    return triangles[side->triangle].v[(side->corner + steps) % 3];
}

static sv_vec3 rest_point(const sv_cut_panels *cut, const side *side, uint32_t steps) {
    return cut->points[corner_after(cut->triangles, side, steps)];
}

static void measure_cloth(sv_sheet *sheet) {
    const sv_cut_panels *cut = sheet->cut;
    double area = 0;
    double mass = 0;
    double rigidity = 0;
    double squared_speed = 0;
    for (uint32_t t = 0; t < cut->triangle_count; t++) {
        const sv_material *material = material_of(cut, t);
        area += rest_area(cut, t);
        mass += rest_area(cut, t) * material->density;
        rigidity = larger(rigidity, material->rigidity);
        squared_speed = larger(squared_speed, material->modulus / material->density);
    }
    double mean_area = area / cut->triangle_count;
    sheet->spacing = sqrt(mean_area / (sqrt(3) / 4));
    sheet->particle_mass = mass / (cut->triangle_count / 2.0);
    sheet->hinge_stiffness = rigidity / (2 * mean_area);
    sheet->wave_speed = sqrt(squared_speed);
}

static void describe_particles(sv_sheet *sheet) {
    const sv_cut_panels *cut = sheet->cut;
    for (uint32_t t = 0; t < cut->triangle_count; t++) {
        const sv_material *material = material_of(cut, t);
        for (uint32_t corner = 0; corner < 3; corner++) {
            side side = {.triangle = t, .corner = corner};
            sv_vec3 at = rest_point(cut, &side, 0);
            double size = smaller(length_of(vec3_sub(rest_point(cut, &side, 1), at)),
                                  length_of(vec3_sub(rest_point(cut, &side, 2), at)));
            double base = length_of(vec3_sub(rest_point(cut, &side, 1), rest_point(cut, &side, 2)));
            size = smaller(size, 8 * rest_area(cut, t) / base);
            sv_particle_traits *traits = &sheet->traits[sheet->triangles[t].v[corner]];
            traits->size = traits->weight > 0 ? smaller(traits->size, size) : size;
            traits->weight += rest_area(cut, t) * material->density / 3 / sheet->particle_mass;
            traits->friction = larger(traits->friction, material->friction);
        }
    }
}

/* `other` is the same edge in the next triangle of its panel, or NULL. */
static void add_spring(sv_sheet *sheet, const side *side, const struct side *other) {
    const sv_cut_panels *cut = sheet->cut;
    const sv_material *material = material_of(cut, side->triangle);
    double rest = length_of(vec3_sub(rest_point(cut, side, 1), rest_point(cut, side, 0)));
    double area =
        rest_area(cut, side->triangle) + (other != NULL ? rest_area(cut, other->triangle) : 0);
    double share = area / larger(rest * rest, LEAST_AREA);
    double buckling_load = PI_SQUARED * material->rigidity / (sheet->spacing * sheet->spacing);
    sheet->springs[sheet->spring_count++] = (sv_spring){
        .v = {corner_after(sheet->triangles, side, 0), corner_after(sheet->triangles, side, 1)},
        .rest = rest,
        .tension = material->modulus * share,
        .compression = smaller(buckling_load / BUCKLING_STRAIN, material->modulus) * share,
    };
}

/* The cotangents of a triangle's angles at the start and at the end of one side. */
static sv_vec2 cotangents_of(const sv_cut_panels *cut, const side *side) {
    sv_vec3 start = rest_point(cut, side, 0);
    sv_vec3 end = rest_point(cut, side, 1);
    sv_vec3 apex = rest_point(cut, side, 2);
    double twice_area = 2 * rest_area(cut, side->triangle);
    return (sv_vec2){vec3_dot(vec3_sub(end, start), vec3_sub(apex, start)) / twice_area,
                     vec3_dot(vec3_sub(start, end), vec3_sub(apex, end)) / twice_area};
}

/* A seam rests flat, whatever the angle between its panels as placed. */
static void add_hinge(sv_sheet *sheet, const side *a, const side *b, bool is_seam) {
    const sv_cut_panels *cut = sheet->cut;
    sv_hinge hinge = {
        .v = {corner_after(sheet->triangles, a, 0), corner_after(sheet->triangles, a, 1),
              corner_after(sheet->triangles, a, 2), corner_after(sheet->triangles, b, 2)}};
    sv_vec2 near = cotangents_of(cut, a);
    sv_vec2 far = cotangents_of(cut, b);
    if (corner_after(sheet->triangles, b, 0) != hinge.v[0]) {
        far = (sv_vec2){far.y, far.x};
    }
    double weights[4] = {near.y + far.y, near.x + far.x, -near.x - near.y, -far.x - far.y};
    memcpy(hinge.weights, weights, sizeof weights);
    double rigidity =
        (material_of(cut, a->triangle)->rigidity + material_of(cut, b->triangle)->rigidity) / 2;
    hinge.stiffness = rigidity / (rest_area(cut, a->triangle) + rest_area(cut, b->triangle));
    sv_vec3 at[4] = {rest_point(cut, a, 0), rest_point(cut, a, 1), rest_point(cut, a, 2),
                     rest_point(cut, b, 2)};
    sv_vec3 sum = weighted_sum(at, (uint32_t[]){0, 1, 2, 3}, weights);
    double bend = is_seam ? 0 : vec3_dot(sum, hinge_normal(at));
    hinge.rest = fabs(bend) > 1e-4 * sheet->spacing ? bend : 0;
    sheet->hinges[sheet->hinge_count++] = hinge;
}

static uint64_t key_of(const sv_triangle *triangles, const side *side) {
    uint32_t a = corner_after(triangles, side, 0);
    uint32_t b = corner_after(triangles, side, 1);
    return (uint64_t)lower_of(a, b) << 32 | higher_of(a, b);
}

/* A stable counting sort by the half of the key that starts at bit `shift`. */
static void sort_sides(const sv_sheet *sheet, const side *sides, int shift, uint32_t *starts,
                       side *sorted) {
    uint32_t count = 3 * sheet->triangle_count;
    memset(starts, 0, sheet->count * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        starts[(uint32_t)(sides[i].key >> shift)]++;
    }
    sizes_to_starts(starts, sheet->count);
    for (uint32_t i = 0; i < count; i++) {
        sorted[starts[(uint32_t)(sides[i].key >> shift)]++] = sides[i];
    }
}

/* Each side of a seam keeps its own spring, so that the longer one is gathered. */
static void join_sides(sv_sheet *sheet, const side *a, const side *b) {
    bool is_seam = key_of(sheet->cut->triangles, a) != key_of(sheet->cut->triangles, b);
    add_spring(sheet, a, is_seam ? NULL : b);
    if (is_seam) {
        add_spring(sheet, b, NULL);
    }
    add_hinge(sheet, a, b, is_seam);
    sheet->neighbours[a->triangle].v[a->corner] = b->triangle;
    sheet->neighbours[b->triangle].v[b->corner] = a->triangle;
}

static bool add_constraints(sv_sheet *sheet) {
    uint32_t count = 3 * sheet->triangle_count;
    sv_pool scratch = {0};
    side *sides = pool_take(&scratch, 2 * (size_t)count, sizeof *sides);
    uint32_t *starts = pool_take(&scratch, sheet->count, sizeof *starts);
    if (scratch.has_failed) {
        pool_free(&scratch);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        sides[i] = (side){.triangle = i / 3, .corner = i % 3};
        sides[i].key = key_of(sheet->triangles, &sides[i]);
        sheet->neighbours[i / 3].v[i % 3] = SV_NONE;
    }
    sort_sides(sheet, sides, 0, starts, sides + count);
    sort_sides(sheet, sides + count, 32, starts, sides);
    for (uint32_t i = 0; i < count; i++) {
        if (i + 1 < count && sides[i + 1].key == sides[i].key) {
            join_sides(sheet, &sides[i], &sides[i + 1]);
            i++;
        } else {
            add_spring(sheet, &sides[i], NULL);
        }
    }
    pool_free(&scratch);
    return true;
}

bool sv_sheet_build(sv_sheet *sheet, const sv_cut_panels *cut, bool is_welded, sv_pool *pool) {
    size_t triangles = cut->triangle_count;
    *sheet = (sv_sheet){.cut = cut,
                        .is_welded = is_welded,
                        .count = is_welded ? cut->welded_count : cut->point_count,
                        .triangle_count = cut->triangle_count};
    sheet->position = pool_take(pool, sheet->count, sizeof *sheet->position);
    sheet->traits = pool_take(pool, sheet->count, sizeof *sheet->traits);
    sheet->triangles = pool_take(pool, triangles, sizeof *sheet->triangles);
    sheet->neighbours = pool_take(pool, triangles, sizeof *sheet->neighbours);
    sheet->springs = pool_take(pool, 3 * triangles, sizeof *sheet->springs);
    sheet->hinges = pool_take(pool, 3 * triangles / 2, sizeof *sheet->hinges);
    if (pool->has_failed) {
        return false;
    }
    for (size_t i = 0; i < 3 * triangles; i++) {
        uint32_t point = cut->triangles[i / 3].v[i % 3];
        sheet->triangles[i / 3].v[i % 3] = is_welded ? cut->numbers[point] : point;
    }
    measure_cloth(sheet);
    describe_particles(sheet);
    return add_constraints(sheet);
}

void sv_sheet_firm_up(sv_sheet *sheet) {
    for (sv_spring *spring = sheet->springs; spring < sheet->springs + sheet->spring_count;
         spring++) {
        spring->compression = smaller(FIRMING * spring->compression, spring->tension);
    }
}

static bool has_edge_from(sv_triangle triangle, uint32_t from, uint32_t to) {
    const uint32_t *v = triangle.v;
    return (v[0] == from && v[1] == to) || (v[1] == from && v[2] == to) ||
           (v[2] == from && v[0] == to);
}

static void spread_facing(const sv_sheet *sheet, uint32_t start, uint32_t *stack, int8_t *facings) {
    facings[start] = 1;
    stack[0] = start;
    for (uint32_t depth = 1; depth > 0;) {
        uint32_t t = stack[--depth];
        const uint32_t *v = sheet->triangles[t].v;
        for (int i = 0; i < 3; i++) {
            uint32_t next = sheet->neighbours[t].v[i];
            if (next != SV_NONE && facings[next] == 0) {
                bool is_opposed = has_edge_from(sheet->triangles[next], v[i], v[(i + 1) % 3]);
                facings[next] = (int8_t)(is_opposed ? -facings[t] : facings[t]);
                stack[depth++] = next;
            }
        }
    }
}

int8_t *sv_sheet_find_facings(const sv_sheet *sheet) {
    uint32_t *stack = array_of_zeros(sheet->triangle_count, sizeof *stack);
    int8_t *facings = stack != NULL ? array_of_zeros(sheet->triangle_count, sizeof *facings) : NULL;
    for (uint32_t t = 0; facings != NULL && t < sheet->triangle_count; t++) {
        if (facings[t] == 0) {
            spread_facing(sheet, t, stack, facings);
        }
    }
    free(stack);
    return facings;
}
