#include "formats/patterns/dxf/paths.h"

#include "formats/patterns/curves.h"
#include "formats/patterns/dxf/splines.h"
#include "formats/patterns/joining.h"
#include "formats/text/ascii.h"
#include "formats/text/encoding.h"
#include "geometry/base/vector.h"
#include "geometry/base/vector2.h"

enum {
    MAX_INSERT_DEPTH = 32,
    NUMBERS_PER_POINT = 4, /* reading so many numbers counts as making one point */
    POINTS_PER_PATH = 8,   /* the memory of a path, apart from its points */
};

enum {
    CLOSED = 1,
    POLYLINE_IN_3D = 8,
    POLYGON_MESH = 16,
    POLYFACE_MESH = 64,
    FRAME_VERTEX = 16
};

enum {
    RADIUS = 40,
    START_ANGLE = 50,
    END_ANGLE = 51
};
enum {
    AXIS_RATIO = 40,
    START_PARAMETER = 41,
    END_PARAMETER = 42
};
enum {
    X_SCALE = 41,
    Y_SCALE,
    COLUMN_STEP = 44,
    ROW_STEP,
    ROTATION = 50,
    COLUMNS = 70,
    ROWS
};

static const double FULL_TURN = 6.283185307179586;
static const double DEGREE = 6.283185307179586 / 360;

/* Far beyond any drawing, and small enough that areas cannot overflow. */
static const double MAX_COORDINATE = 1e100;

/* A coordinate system, in the coordinates of the one around it. */
typedef struct frame {
    sv_vec2 x, y, origin;
} frame;

static const frame WORLD = {{1, 0}, {0, 1}, {0, 0}};

/* Where the entities of a block are drawn. */
typedef struct context {
    frame frame;
    sv_span layer;
    const dxf_block *block;
    int depth;
} context;

static sv_vec2 map_vector(frame f, sv_vec2 v) {
    return (sv_vec2){f.x.x * v.x + f.y.x * v.y, f.x.y * v.x + f.y.y * v.y};
}

static sv_vec2 map_point(frame f, sv_vec2 point) {
    return vec2_add(f.origin, map_vector(f, point));
}

static frame compose(frame outer, frame inner) {
    return (frame){map_vector(outer, inner.x), map_vector(outer, inner.y),
                   map_point(outer, inner.origin)};
}

static sv_vec3 normal_of(const dxf_file *file, const dxf_entity *entity) {
    sv_vec2 across = sv_dxf_point(file, entity, DXF_NORMAL_X);
    sv_vec3 normal = {0, 0, 1};
    vec3_normalize((sv_vec3){across.x, across.y, sv_dxf_number(file, entity, DXF_NORMAL_Z, 1)},
                   &normal);
    return normal;
}

/* The entity's own coordinate system, seen from above, by the reference's "arbitrary axis
 * algorithm". CAD programs mirror an entity by giving it the normal (0, 0, -1). */
static frame object_frame(const dxf_file *file, const dxf_entity *entity) {
    bool is_in_3d = entity->kind == DXF_POLYLINE &&
                    dxf_has_flag(sv_dxf_number(file, entity, DXF_FLAGS, 0), POLYLINE_IN_3D);
    if (is_in_3d || entity->kind == DXF_ELLIPSE || entity->kind == DXF_SPLINE) {
        return WORLD;
    }
    sv_vec3 normal = normal_of(file, entity);
    bool is_upright = fabs(normal.x) < 1.0 / 64 && fabs(normal.y) < 1.0 / 64;
    sv_vec3 x = {1, 0, 0};
    vec3_normalize(vec3_cross(is_upright ? (sv_vec3){0, 1, 0} : (sv_vec3){0, 0, 1}, normal), &x);
    sv_vec3 y = vec3_cross(normal, x);
    return (frame){{x.x, x.y}, {y.x, y.y}, {0, 0}};
}

typedef struct vertex {
    sv_vec2 at;
    double bulge; /* the tangent of a quarter of the arc that follows, anticlockwise */
    double flags;
} vertex;

static sv_status add_segment(dxf_file *file, sv_array *points, vertex from, sv_vec2 to) {
    double chord = vec2_distance(from.at, to);
    double bulge = fabs(from.bulge);
    if (points->count == 0 || bulge < 1e-6) {
        return sv_dxf_allocated(file, sv_ring_add_point(points, to));
    }
    double radius = chord * (bulge + 1 / bulge) / 4;
    sv_endpoint_arc arc = {from.at, to, {radius, radius}, 0, bulge > 1, from.bulge > 0};
    return sv_dxf_allocated(file, sv_ring_add_endpoint_arc(points, &arc));
}

/* Reads the vertex that starts at `*index`, and moves on to the next one. */
static vertex take_vertex(const dxf_number *numbers, size_t count, int start_code, size_t *index) {
    vertex taken = {0};
    do {
        dxf_number number = numbers[(*index)++];
        if (number.code == DXF_X) {
            taken.at.x = number.value;
        } else if (number.code == DXF_X + DXF_Y) {
            taken.at.y = number.value;
        } else if (number.code == DXF_BULGE) {
            taken.bulge = number.value;
        } else if (number.code == DXF_FLAGS && start_code == DXF_START) {
            taken.flags = number.value;
        }
    } while (*index < count && numbers[*index].code != start_code);
    return taken;
}

static sv_status flatten_polyline(dxf_file *file, const dxf_entity *entity, dxf_path *path) {
    double flags = sv_dxf_number(file, entity, DXF_FLAGS, 0);
    if (dxf_has_flag(flags, POLYGON_MESH | POLYFACE_MESH)) {
        return SV_OK;
    }
    const dxf_number *numbers = dxf_numbers(file, entity);
    int start_code = entity->kind == DXF_POLYLINE ? DXF_START : DXF_X;
    size_t index = 0;
    while (index < entity->number_count && numbers[index].code != start_code) {
        index++;
    }
    vertex previous = {0};
    sv_status status = SV_OK;
    while (status == SV_OK && index < entity->number_count) {
        vertex next = take_vertex(numbers, entity->number_count, start_code, &index);
        if (!dxf_has_flag(next.flags, FRAME_VERTEX)) {
            size_t before = path->points.count;
            status = add_segment(file, &path->points, previous, next.at);
            status = status == SV_OK ? sv_dxf_spend(file, path->points.count - before) : status;
            previous = next;
        }
    }
    path->is_closed = dxf_has_flag(flags, CLOSED) && path->points.count > 1;
    if (status == SV_OK && path->is_closed && previous.bulge != 0) {
        status = add_segment(file, &path->points, previous, dxf_points(&path->points)[0].at);
    }
    return status;
}

/* The arc runs anticlockwise, and is whole if its ends meet. */
static sv_status flatten_arc(dxf_file *file, sv_ellipse ellipse, double start, double end,
                             dxf_path *path) {
    double sweep = fmod(end - start, FULL_TURN);
    sweep += sweep < 0 ? FULL_TURN : 0;
    path->is_closed = end != start && (sweep < 1e-5 || sweep > FULL_TURN - 1e-5) &&
                      fabs(end - start) > FULL_TURN / 2;
    bool is_added =
        sv_ring_add_point(&path->points, sv_ellipse_point(ellipse, start)) &&
        sv_ring_add_arc(&path->points, ellipse, start, path->is_closed ? FULL_TURN : sweep);
    return is_added ? sv_dxf_spend(file, path->points.count) : sv_dxf_allocated(file, false);
}

static sv_status flatten_circle(dxf_file *file, const dxf_entity *entity, dxf_path *path) {
    double radius = fabs(sv_dxf_number(file, entity, RADIUS, 0));
    sv_ellipse circle = {sv_dxf_point(file, entity, DXF_X), {radius, 0}, {0, radius}};
    return flatten_arc(file, circle, sv_dxf_number(file, entity, START_ANGLE, 0) * DEGREE,
                       sv_dxf_number(file, entity, END_ANGLE, 360) * DEGREE, path);
}

static sv_status flatten_ellipse(dxf_file *file, const dxf_entity *entity, dxf_path *path) {
    sv_vec2 major = sv_dxf_point(file, entity, DXF_SECOND_X);
    double ratio = sv_dxf_number(file, entity, AXIS_RATIO, 1) * normal_of(file, entity).z;
    sv_ellipse ellipse = {
        sv_dxf_point(file, entity, DXF_X), major, {-major.y * ratio, major.x * ratio}};
    return flatten_arc(file, ellipse, sv_dxf_number(file, entity, START_PARAMETER, 0),
                       sv_dxf_number(file, entity, END_PARAMETER, FULL_TURN), path);
}

static sv_status flatten(dxf_file *file, const dxf_entity *entity, dxf_path *path) {
    sv_array *points = &path->points;
    switch (entity->kind) {
    case DXF_POINT:
        return sv_dxf_allocated(file, sv_ring_add_point(points, sv_dxf_point(file, entity, DXF_X)));
    case DXF_LINE:
        return sv_dxf_allocated(
            file, sv_ring_add_point(points, sv_dxf_point(file, entity, DXF_X)) &&
                      sv_ring_add_point(points, sv_dxf_point(file, entity, DXF_SECOND_X)));
    case DXF_POLYLINE:
    case DXF_LWPOLYLINE:
        return flatten_polyline(file, entity, path);
    case DXF_ARC:
    case DXF_CIRCLE:
        return flatten_circle(file, entity, path);
    case DXF_ELLIPSE:
        return flatten_ellipse(file, entity, path);
    case DXF_SPLINE:
        path->is_closed = dxf_has_flag(sv_dxf_number(file, entity, DXF_FLAGS, 0), CLOSED);
        return sv_dxf_flatten_spline(file, entity, path->is_closed, points);
    default:
        return SV_OK;
    }
}

static sv_span layer_in(const context *where, const dxf_entity *entity) {
    return span_is_keyword(entity->layer, "0") ? where->layer : entity->layer;
}

static sv_status add_entity(dxf_file *file, const dxf_entity *entity, const context *where,
                            sv_array *paths) {
    dxf_path path = {.entity = entity, .layer = layer_in(where, entity), .block = where->block};
    sv_status status =
        sv_dxf_allocated(file, array_reserve(&path.points, 2, sizeof(sv_drawn_point)));
    status = status == SV_OK ? flatten(file, entity, &path) : status;
    frame placed = compose(where->frame, object_frame(file, entity));
    for (size_t i = 0; i < path.points.count && status == SV_OK; i++) {
        sv_vec2 *point = &dxf_points(&path.points)[i].at;
        *point = map_point(placed, *point);
        if (!(fabs(point->x) < MAX_COORDINATE && fabs(point->y) < MAX_COORDINATE)) {
            status = DXF_FAIL(file, entity->at, "an entity's coordinates are too large");
        }
    }
    status = status == SV_OK ? sv_dxf_spend(file, POINTS_PER_PATH) : status;
    if (status != SV_OK || path.points.count == 0) {
        free(path.points.items);
        return status;
    }
    return sv_dxf_add_path(file, paths, path);
}

static frame insert_frame(const dxf_file *file, const dxf_entity *insert, const dxf_block *block,
                          sv_vec2 cell) {
    double angle = sv_dxf_number(file, insert, ROTATION, 0) * DEGREE;
    frame turned = {
        {cos(angle), sin(angle)}, {-sin(angle), cos(angle)}, sv_dxf_point(file, insert, DXF_X)};
    sv_vec2 scale = {sv_dxf_number(file, insert, X_SCALE, 1),
                     sv_dxf_number(file, insert, Y_SCALE, 1)};
    sv_vec2 base = sv_dxf_point(file, &block->head, DXF_X);
    frame scaled = {{scale.x, 0},
                    {0, scale.y},
                    {cell.x * sv_dxf_number(file, insert, COLUMN_STEP, 0) - base.x * scale.x,
                     cell.y * sv_dxf_number(file, insert, ROW_STEP, 0) - base.y * scale.y}};
    return compose(object_frame(file, insert), compose(turned, scaled));
}

static uint64_t repeat_count(const dxf_file *file, const dxf_entity *insert, int code) {
    return (uint64_t)fmin(fmax(sv_dxf_number(file, insert, code, 1), 1), UINT32_MAX);
}

static sv_status expand(dxf_file *file, const sv_array *entities, const context *where,
                        sv_array *paths);

static sv_status add_insert(dxf_file *file, const dxf_entity *insert, const context *where,
                            sv_array *paths) {
    const dxf_block *block = sv_dxf_find_block(file, insert->text);
    if (block == NULL) {
        file->missing_insert = file->missing_insert != NULL ? file->missing_insert : insert;
        return SV_OK;
    }
    if (where->depth == MAX_INSERT_DEPTH) {
        return DXF_FAIL(file, insert->at,
                        "block \"%s\" inserts itself, or lies more than %d inserts deep",
                        sv_quote_of(insert->text).text, MAX_INSERT_DEPTH);
    }
    uint64_t columns = repeat_count(file, insert, COLUMNS);
    uint64_t count = columns * repeat_count(file, insert, ROWS);
    size_t cost = POINTS_PER_PATH + insert->number_count + block->head.number_count;
    sv_status status = SV_OK;
    for (uint64_t i = 0; i < count && status == SV_OK; i++) {
        uint64_t row = i / columns;
        sv_vec2 cell = {(double)(i % columns), (double)row};
        context inside = {compose(where->frame, insert_frame(file, insert, block, cell)),
                          layer_in(where, insert), block, where->depth + 1};
        status = sv_dxf_spend(file, cost);
        status = status == SV_OK ? expand(file, &block->entities, &inside, paths) : status;
    }
    return status;
}

static sv_status expand(dxf_file *file, const sv_array *entities, const context *where,
                        sv_array *paths) {
    sv_status status = SV_OK;
    for (size_t i = 0; i < entities->count && status == SV_OK; i++) {
        const dxf_entity *entity = (const dxf_entity *)entities->items + i;
        status = sv_dxf_spend(file, 1 + entity->number_count / NUMBERS_PER_POINT);
        if (status == SV_OK && entity->kind == DXF_INSERT) {
            status = add_insert(file, entity, where, paths);
        } else if (status == SV_OK && entity->kind != DXF_TEXT && entity->kind != DXF_MTEXT) {
            status = add_entity(file, entity, where, paths);
        }
    }
    return status;
}

sv_status sv_dxf_expand_model(dxf_file *file, sv_array *paths) {
    return expand(file, &file->entities, &(context){WORLD, span_of("0"), NULL, 0}, paths);
}

sv_status sv_dxf_expand_block(dxf_file *file, const dxf_block *block, const dxf_entity *insert,
                              sv_array *paths) {
    frame placed = insert != NULL ? insert_frame(file, insert, block, (sv_vec2){0, 0}) : WORLD;
    return expand(file, &block->entities, &(context){placed, span_of("0"), block, 1}, paths);
}

sv_status sv_dxf_add_path(const dxf_file *file, sv_array *paths, dxf_path path) {
    bool is_added = array_push(paths, &path, sizeof path);
    if (!is_added) {
        free(path.points.items);
    }
    return sv_dxf_allocated(file, is_added);
}

void sv_dxf_free_paths(sv_array *paths) {
    for (size_t i = 0; i < paths->count; i++) {
        free(dxf_paths(paths)[i].points.items);
    }
    free(paths->items);
    *paths = (sv_array){0};
}

sv_status sv_dxf_join_paths(dxf_file *file, sv_array *paths) {
    sv_polyline *lines = calloc(paths->count + 1, sizeof *lines);
    if (lines == NULL) {
        return sv_dxf_allocated(file, false);
    }
    dxf_path *items = dxf_paths(paths);
    size_t count = paths->count;
    for (size_t i = 0; i < count; i++) {
        lines[i] = (sv_polyline){.points = items[i].points, .is_closed = items[i].is_closed};
    }
    sv_status status = sv_join_polylines(&(sv_array){.items = lines, .count = count}, file->metres,
                                         file->request->job, file->source.error);
    paths->count = 0;
    for (size_t i = 0; i < count; i++) {
        items[i].points = lines[i].points;
        items[i].is_closed = lines[i].is_closed;
        if (lines[i].points.count > 0) {
            items[paths->count++] = items[i];
        }
    }
    free(lines);
    return status == SV_OK ? sv_dxf_spend(file, count) : status;
}
