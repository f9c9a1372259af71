/* Extended position-based dynamics with one pass at each of many small steps (Macklin and others,
 * "Small Steps in Physics Simulation"). Hinges use the quadratic energy of Bergou and others, "A
 * Quadratic Bending Model for Inextensible Surfaces". Stiffness is scaled by area, so that a fabric
 * behaves alike on any mesh. */
#include "geometry/drape/solver/sheet.h"

/* Metres a second. The time step is the edge length over this, and the cloth can be no stiffer
 * than a fabric in which waves run at about that speed. */
static const double WAVE_SPEED = 50;
static const double LONGEST_STEP = 5e-4;
static const double SHORTEST_STEP = 2e-5;
static const double LEAST_STEP_PER_TRIANGLE = 1e-9; /* bounds the work on a fine mesh */
static const double SMALL_MESH_TRIANGLES = 2000;    /* a smaller one can afford finer steps */

/* Metres a second. Contacts are searched for rarely, so nothing may move far between searches. */
static const double TOP_SPEED = 1;

/* Squeezed cloth buckles into wrinkles that are finer than the mesh. An edge gives way by about
 * this strain at that load; one that did not would crumple the mesh like paper. */
static const double BUCKLING_STRAIN = 0.02;
static const double PI_SQUARED = 9.869604401089358;

static const double LEAST_AREA = 1e-12;

typedef struct builder {
    sv_sheet *sheet;
    const sv_cut_panels *cut;
    double inertia; /* of a particle, over the squared time step */
    double spacing;
} builder;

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

static void choose_time_step(builder *builder) {
    const sv_cut_panels *cut = builder->cut;
    double area = 0;
    double mass = 0;
    for (uint32_t t = 0; t < cut->triangle_count; t++) {
        area += rest_area(cut, t);
        mass += rest_area(cut, t) * material_of(cut, t)->density;
    }
    builder->spacing = sqrt(area / cut->triangle_count / (sqrt(3) / 4));
    double step = smaller(builder->spacing / WAVE_SPEED, LONGEST_STEP) *
                  smaller(sqrt(cut->triangle_count / SMALL_MESH_TRIANGLES), 1);
    /* Vertices of no triangle take time too. */
    double work = larger(cut->triangle_count, cut->point_count);
    step = clamped(step, larger(SHORTEST_STEP, LEAST_STEP_PER_TRIANGLE * work), LONGEST_STEP);
    builder->sheet->time_step = step;
    builder->inertia = mass / (cut->triangle_count / 2.0) / (step * step);
}

static void describe_particles(const builder *builder) {
    sv_sheet *sheet = builder->sheet;
    const sv_cut_panels *cut = builder->cut;
    double mean_mass = builder->inertia * sheet->time_step * sheet->time_step;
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
            traits->weight += rest_area(cut, t) * material->density / 3 / mean_mass;
            traits->friction = larger(traits->friction, material->friction);
        }
    }
}

/* `other` is the same edge in the next triangle of its panel, or NULL. */
static void add_spring(builder *builder, const side *side, const struct side *other) {
    const sv_cut_panels *cut = builder->cut;
    sv_sheet *sheet = builder->sheet;
    const sv_material *material = material_of(cut, side->triangle);
    double rest = length_of(vec3_sub(rest_point(cut, side, 1), rest_point(cut, side, 0)));
    double area =
        rest_area(cut, side->triangle) + (other != NULL ? rest_area(cut, other->triangle) : 0);
    double share = area / larger(rest * rest, LEAST_AREA);
    double buckling_load = PI_SQUARED * material->rigidity / (builder->spacing * builder->spacing);
    double tension = material->modulus * share;
    double compression = smaller(buckling_load / BUCKLING_STRAIN, material->modulus) * share;
    sheet->springs[sheet->spring_count++] = (sv_spring){
        .v = {corner_after(sheet->triangles, side, 0), corner_after(sheet->triangles, side, 1)},
        .rest = rest,
        .pull = tension / (2 * tension + builder->inertia),
        .push = compression / (2 * compression + builder->inertia),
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

static sv_vec3 hinge_sum(const sv_hinge *hinge, const sv_vec3 at[4]) {
    sv_vec3 sum = vec3_scale(at[0], hinge->weights[0]);
    for (int i = 1; i < 4; i++) {
        sum = moved(sum, at[i], hinge->weights[i]);
    }
    return sum;
}

static sv_vec3 hinge_normal(const sv_vec3 at[4]) {
    return direction_of(vec3_cross(vec3_sub(at[1], at[0]), vec3_sub(at[2], at[3])));
}

/* A seam rests flat, whatever the angle between its panels as placed. */
static void add_hinge(builder *builder, const side *a, const side *b, bool is_seam) {
    const sv_cut_panels *cut = builder->cut;
    sv_sheet *sheet = builder->sheet;
    sv_hinge hinge = {
        .v = {corner_after(sheet->triangles, a, 0), corner_after(sheet->triangles, a, 1),
              corner_after(sheet->triangles, a, 2), corner_after(sheet->triangles, b, 2)}};
    sv_vec2 near = cotangents_of(cut, a);
    sv_vec2 far = cotangents_of(cut, b);
    if (corner_after(sheet->triangles, b, 0) != hinge.v[0]) {
        far = (sv_vec2){far.y, far.x};
    }
    double weights[4] = {near.y + far.y, near.x + far.x, -near.x - near.y, -far.x - far.y};
    double squares = 0;
    for (int i = 0; i < 4; i++) {
        hinge.weights[i] = weights[i];
        squares += weights[i] * weights[i];
    }
    double rigidity =
        (material_of(cut, a->triangle)->rigidity + material_of(cut, b->triangle)->rigidity) / 2;
    double stiffness = rigidity / (rest_area(cut, a->triangle) + rest_area(cut, b->triangle));
    hinge.gain = stiffness / (stiffness * squares + builder->inertia);
    sv_vec3 at[4] = {rest_point(cut, a, 0), rest_point(cut, a, 1), rest_point(cut, a, 2),
                     rest_point(cut, b, 2)};
    double bend = is_seam ? 0 : vec3_dot(hinge_sum(&hinge, at), hinge_normal(at));
    hinge.rest = fabs(bend) > 1e-4 * builder->spacing ? bend : 0;
    sheet->hinges[sheet->hinge_count++] = hinge;
}

static uint64_t key_of(const sv_triangle *triangles, const side *side) {
    uint32_t a = corner_after(triangles, side, 0);
    uint32_t b = corner_after(triangles, side, 1);
    return (uint64_t)lower_of(a, b) << 32 | higher_of(a, b);
}

static int compare_sides(const void *first, const void *second) {
    const side *a = first;
    const side *b = second;
    int order = compare_keys(a->key, b->key);
    return order != 0 ? order : compare_indices(a->triangle, b->triangle);
}

/* Each side of a seam keeps its own spring, so that the longer one is gathered. */
static void join_sides(builder *builder, const side *a, const side *b) {
    bool is_seam = key_of(builder->cut->triangles, a) != key_of(builder->cut->triangles, b);
    add_spring(builder, a, is_seam ? NULL : b);
    if (is_seam) {
        add_spring(builder, b, NULL);
    }
    add_hinge(builder, a, b, is_seam);
    builder->sheet->neighbours[a->triangle].v[a->corner] = b->triangle;
    builder->sheet->neighbours[b->triangle].v[b->corner] = a->triangle;
}

static void add_constraints(builder *builder, side *sides) {
    sv_sheet *sheet = builder->sheet;
    uint32_t count = 3 * sheet->triangle_count;
    for (uint32_t i = 0; i < count; i++) {
        sides[i] = (side){.triangle = i / 3, .corner = i % 3};
        sides[i].key = key_of(sheet->triangles, &sides[i]);
        sheet->neighbours[i / 3].v[i % 3] = SV_NONE;
    }
    qsort(sides, count, sizeof *sides, compare_sides);
    for (uint32_t i = 0; i < count; i++) {
        if (i + 1 < count && sides[i + 1].key == sides[i].key) {
            join_sides(builder, &sides[i], &sides[i + 1]);
            i++;
        } else {
            add_spring(builder, &sides[i], NULL);
        }
    }
}

/* Reorders constraints, each of which starts with its `ends` particles, so that consecutive ones
 * share none. The processor can then overlap them, and their order favours no direction. */
static bool sort_by_colour(void *items, uint32_t count, size_t size, int ends, uint32_t particles) {
    enum {
        COLOURS = 64
    };
    sv_pool scratch = {0};
    uint64_t *taken = pool_take(&scratch, particles, sizeof *taken);
    uint8_t *colours = pool_take(&scratch, count, sizeof *colours);
    char *copy = pool_take(&scratch, count, size);
    uint32_t starts[COLOURS] = {0};
    bool has_memory = !scratch.has_failed;
    for (uint32_t i = 0; has_memory && i < count; i++) {
        const uint32_t *v = memcpy(copy + i * size, (char *)items + i * size, size);
        uint64_t used = 0;
        for (int end = 0; end < ends; end++) {
            used |= taken[v[end]];
        }
        colours[i] = (uint8_t)__builtin_ctzll(~used | UINT64_C(1) << (COLOURS - 1));
        for (int end = 0; end < ends; end++) {
            taken[v[end]] |= UINT64_C(1) << colours[i];
        }
        starts[colours[i]]++;
    }
    sizes_to_starts(starts, COLOURS);
    for (uint32_t i = 0; has_memory && i < count; i++) {
        memcpy((char *)items + starts[colours[i]]++ * size, copy + i * size, size);
    }
    pool_free(&scratch);
    return has_memory;
}

bool sv_sheet_build(sv_sheet *sheet, const sv_cut_panels *cut, bool is_welded, sv_pool *pool) {
    size_t triangles = cut->triangle_count;
    *sheet = (sv_sheet){.count = is_welded ? cut->welded_count : cut->point_count,
                        .triangle_count = cut->triangle_count};
    sheet->position = pool_take(pool, sheet->count, sizeof *sheet->position);
    sheet->previous = pool_take(pool, sheet->count, sizeof *sheet->previous);
    sheet->load = pool_take(pool, sheet->count, sizeof *sheet->load);
    sheet->traits = pool_take(pool, sheet->count, sizeof *sheet->traits);
    sheet->triangles = pool_take(pool, triangles, sizeof *sheet->triangles);
    sheet->neighbours = pool_take(pool, triangles, sizeof *sheet->neighbours);
    sheet->springs = pool_take(pool, 3 * triangles, sizeof *sheet->springs);
    sheet->hinges = pool_take(pool, 3 * triangles / 2, sizeof *sheet->hinges);
    side *sides = pool_take(pool, 3 * triangles, sizeof *sides);
    if (pool->has_failed) {
        return false;
    }
    for (size_t i = 0; i < 3 * triangles; i++) {
        uint32_t point = cut->triangles[i / 3].v[i % 3];
        sheet->triangles[i / 3].v[i % 3] = is_welded ? cut->numbers[point] : point;
    }
    builder builder = {.sheet = sheet, .cut = cut};
    choose_time_step(&builder);
    describe_particles(&builder);
    add_constraints(&builder, sides);
    return sort_by_colour(sheet->springs, sheet->spring_count, sizeof(sv_spring), 2,
                          sheet->count) &&
           sort_by_colour(sheet->hinges, sheet->hinge_count, sizeof(sv_hinge), 4, sheet->count);
}

static void move_freely(sv_sheet *sheet, double damping) {
    double kept = 1 / (1 + damping * sheet->time_step);
    double longest = TOP_SPEED * sheet->time_step;
    for (uint32_t v = 0; v < sheet->count; v++) {
        sv_vec3 stride =
            moved(sheet->load[v], vec3_sub(sheet->position[v], sheet->previous[v]), kept);
        if (vec3_dot(stride, stride) > longest * longest) {
            stride = vec3_scale(direction_of(stride), longest);
        }
        sheet->previous[v] = sheet->position[v];
        sheet->position[v] = vec3_add(sheet->position[v], stride);
    }
}

static void relax_springs(const sv_spring *restrict springs, uint32_t count,
                          sv_vec3 *restrict position) {
    for (const sv_spring *spring = springs; spring < springs + count; spring++) {
        sv_vec3 *from = &position[spring->v[0]];
        sv_vec3 *to = &position[spring->v[1]];
        sv_vec3 span = vec3_sub(*to, *from);
        double error = 1 - spring->rest / sqrt(vec3_dot(span, span) + 1e-30);
        /* Since pull >= push, this picks by the sign without a branch. */
        double share = larger(error * spring->pull, error * spring->push);
        *from = moved(*from, span, share);
        *to = moved(*to, span, -share);
    }
}

static void relax_hinges(const sv_hinge *restrict hinges, uint32_t count,
                         sv_vec3 *restrict position) {
    for (const sv_hinge *hinge = hinges; hinge < hinges + count; hinge++) {
        const uint32_t *v = hinge->v;
        sv_vec3 at[4] = {position[v[0]], position[v[1]], position[v[2]], position[v[3]]};
        sv_vec3 error = hinge_sum(hinge, at);
        if (hinge->rest != 0) {
            error = moved(error, hinge_normal(at), -hinge->rest);
        }
        error = vec3_scale(error, -hinge->gain);
        position[v[0]] = moved(at[0], error, hinge->weights[0]);
        position[v[1]] = moved(at[1], error, hinge->weights[1]);
        position[v[2]] = moved(at[2], error, hinge->weights[2]);
        position[v[3]] = moved(at[3], error, hinge->weights[3]);
    }
}

void sv_sheet_advance(sv_sheet *sheet, double damping) {
    move_freely(sheet, damping);
    relax_hinges(sheet->hinges, sheet->hinge_count, sheet->position);
    relax_springs(sheet->springs, sheet->spring_count, sheet->position);
}
