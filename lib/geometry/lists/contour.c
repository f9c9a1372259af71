#include "geometry/lists/contour.h"

#include "geometry/base/arrays.h"
#include "geometry/base/vector.h"
#include "geometry/mesh_internal.h"

static const double DEGREES_PER_RADIAN = 180 / 3.14159265358979323846;

/* A box counts as at least this wide for its length, and this deep for its width. The second keeps
 * the ripples of a nearly flat piece from outweighing its outline. */
static const double LEAST_WIDTH = 0.01;
static const double LEAST_DEPTH = 0.5;

/* In degrees, and as a multiple of the turns at the neighbouring vertices. */
static const double LEAST_KINK = 10;
static const double KINK_CONTRAST = 4;

uint8_t *sv_contour_marks(const sv_marked_mesh *mesh) {
    const sv_mesh_analysis *analysis = &mesh->mesh->analysis;
    uint8_t *marks = array_of_zeros(mesh->mesh->data.vertex_count, sizeof *marks);
    if (marks == NULL) {
        return NULL;
    }
    for (uint32_t i = 0; i < mesh->corner_count; i++) {
        marks[sv_group_of(analysis, mesh->corners[i])] |= SV_MARK_CORNER;
    }
    for (uint32_t i = 0; i < mesh->notch_count; i++) {
        marks[sv_group_of(analysis, mesh->notches[i])] |= SV_MARK_NOTCH;
    }
    return marks;
}

static double turn_at(const sv_contour *contour, uint32_t index) {
    const sv_contour_vertex *vertices = contour->vertices;
    uint32_t before = (index > 0 ? index : contour->edge_count) - 1;
    sv_vec3 in;
    sv_vec3 out;
    if (!vec3_normalize(vec3_sub(vertices[index].point, vertices[before].point), &in) ||
        !vec3_normalize(vec3_sub(vertices[index + 1].point, vertices[index].point), &out)) {
        return 0;
    }
    return DEGREES_PER_RADIAN * atan2(vec3_length(vec3_cross(in, out)), vec3_dot(in, out));
}

static sv_contour_vertex loop_vertex(const sv_marked_mesh *mesh, const uint8_t *marks, sv_loop loop,
                                     uint32_t index) {
    const sv_edge *edges = &mesh->mesh->analysis.edges[loop.first_edge];
    uint32_t vertex = index < loop.edge_count ? edges[index].v1 : edges[index - 1].v2;
    sv_contour_vertex found = {.point = mesh->mesh->data.vertices[vertex], .marks = marks[vertex]};
    sv_panel panel = {mesh->mesh, sv_transform_identity()};
    uint32_t edge = loop.first_edge + (index < loop.edge_count ? index : 0);
    if (mesh->corner_count == 0 && sv_boundary_is_corner(&panel, edge, SV_DEFAULT_CORNER_ANGLE)) {
        found.marks |= SV_MARK_CORNER;
    }
    return found;
}

static void mark_kinks(sv_contour *contour) {
    sv_contour_vertex *vertices = contour->vertices;
    uint32_t count = contour->edge_count;
    for (uint32_t i = 0; i < count; i++) {
        double beside =
            fmax(vertices[(i + count - 1) % count].turn, vertices[(i + 1) % count].turn);
        if (vertices[i].turn > fmax(LEAST_KINK, KINK_CONTRAST * beside)) {
            vertices[i].marks |= SV_MARK_KINK;
        }
    }
}

bool sv_contour_measure(const sv_marked_mesh *mesh, const uint8_t *marks, uint32_t loop,
                        bool backwards, sv_contour *contour) {
    sv_loop run = mesh->mesh->analysis.loops[loop];
    uint32_t count = run.edge_count;
    sv_contour_vertex *vertices = array_of_zeros((size_t)count + 1, sizeof *vertices);
    *contour = (sv_contour){vertices, count, run.closed, 0, sv_loop_bounds(mesh->mesh, loop)};
    if (vertices == NULL) {
        return false;
    }
    for (uint32_t i = 0; i <= count; i++) {
        vertices[i] = loop_vertex(mesh, marks, run, backwards ? count - i : i);
        contour->length += i > 0 ? vec3_distance(vertices[i - 1].point, vertices[i].point) : 0;
        vertices[i].position = contour->length;
    }
    for (uint32_t i = 0; i < count; i++) {
        vertices[i].position /= contour->length;
        vertices[i].turn = turn_at(contour, i);
    }
    vertices[count].position = 1;
    mark_kinks(contour);
    return true;
}

sv_contour_place sv_contour_locate(const sv_contour *contour, double position) {
    const sv_contour_vertex *vertices = contour->vertices;
    if (contour->closed) {
        position -= floor(position + SV_SAME_POSITION);
    }
    uint32_t low = 0;
    uint32_t high = contour->edge_count + !contour->closed;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (vertices[middle].position <= position + SV_SAME_POSITION) {
            low = middle;
        } else {
            high = middle;
        }
    }
    double along = position - vertices[low].position;
    if (along <= SV_SAME_POSITION || low == contour->edge_count) {
        return (sv_contour_place){low, 0};
    }
    return (sv_contour_place){low, along / (vertices[low + 1].position - vertices[low].position)};
}

sv_vec3 sv_contour_point(const sv_contour *contour, double position) {
    sv_contour_place place = sv_contour_locate(contour, position);
    const sv_contour_vertex *start = &contour->vertices[place.edge];
    return place.t == 0 ? start->point : vec3_lerp(start[0].point, start[1].point, place.t);
}

sv_box sv_loop_bounds(const sv_mesh *mesh, uint32_t loop) {
    sv_loop run = mesh->analysis.loops[loop];
    const sv_edge *edges = &mesh->analysis.edges[run.first_edge];
    sv_box box = box_around(mesh->data.vertices[edges[0].v1]);
    for (uint32_t i = 0; i < run.edge_count; i++) {
        box_include(&box, mesh->data.vertices[edges[i].v2]);
    }
    return box;
}

sv_vec3 sv_point_in_box(sv_box box, sv_vec3 point) {
    sv_vec3 size = vec3_sub(box.max, box.min);
    double length = fmax(size.x, fmax(size.y, size.z));
    double width = fmax(fmin(size.x, size.y), fmin(fmax(size.x, size.y), size.z));
    double least = fmax(LEAST_WIDTH * length, LEAST_DEPTH * width);
    sv_vec3 offset = vec3_sub(point, vec3_lerp(box.min, box.max, 0.5));
    return (sv_vec3){offset.x / fmax(size.x, least), offset.y / fmax(size.y, least),
                     offset.z / fmax(size.z, least)};
}
