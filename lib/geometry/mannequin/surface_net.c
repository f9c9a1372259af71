/* Surface nets (Gibson, 1998). Each cell of a grid that the surface passes through gets a vertex,
 * and each grid edge that it crosses gets a quad between the four cells round that edge. The
 * vertices are then evened out along the surface.
 *
 * Only the half at x >= 0 is meshed, and then mirrored. The first layer of cells is centred on
 * x = 0, so its vertices are those that the halves share. */
#include "geometry/mannequin/surface_net.h"

#include "geometry/base/arrays.h"
#include "geometry/base/growing_array.h"
#include "geometry/base/vector.h"
#include "geometry/mannequin/figure.h"

/* A surface net is not manifold where a cell holds two sheets of the surface. At this size in
 * centimetres no cell does, which the tests check. */
static const double CELL_SIZE = 1.54;

enum {
    RELAXING_PASSES = 6
};

typedef struct quad {
    uint32_t v[4];
} quad;

/* A cell has the index of its lowest corner. */
typedef struct net {
    sv_vec3 origin;
    uint32_t sizes[3], strides[3], point_count;
    bool *is_inside;
    uint32_t *cell_vertices;
    sv_array vertices, quads;
} net;

static uint32_t coordinate(const net *grid, uint32_t index, int axis) {
    return index / grid->strides[axis] % grid->sizes[axis];
}

/* The grid point at a `shift` of 0, and its cell's centre at 0.5. */
static sv_vec3 position(const net *grid, uint32_t index, double shift) {
    sv_vec3 steps = {coordinate(grid, index, 0) + shift, coordinate(grid, index, 1) + shift,
                     coordinate(grid, index, 2) + shift};
    return vec3_add(grid->origin, vec3_scale(steps, CELL_SIZE));
}

static bool sample(net *grid) {
    sv_box bounds = sv_figure_half_bounds();
    sv_vec3 size = vec3_divide(vec3_sub(bounds.max, bounds.min), CELL_SIZE);
    *grid = (net){.origin = {-CELL_SIZE / 2, bounds.min.y, bounds.min.z},
                  .sizes = {(uint32_t)size.x + 2, (uint32_t)size.y + 2, (uint32_t)size.z + 2}};
    grid->point_count = 1;
    for (int axis = 0; axis < 3; axis++) {
        grid->strides[axis] = grid->point_count;
        grid->point_count *= grid->sizes[axis];
    }
    grid->is_inside = array_of_zeros(grid->point_count, sizeof *grid->is_inside);
    grid->cell_vertices = array_of_none(grid->point_count);
    if (grid->is_inside == NULL || grid->cell_vertices == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < grid->point_count; i++) {
        grid->is_inside[i] = sv_figure_distance(position(grid, i, 0)) < 0;
    }
    return true;
}

/* For the edge from a grid point along an axis. */
static bool add_quad(net *grid, uint32_t point, int axis) {
    uint32_t u = grid->strides[(axis + 1) % 3];
    uint32_t v = grid->strides[(axis + 2) % 3];
    uint32_t cells[4] = {point - u - v, point - v, point, point - u};
    quad face;
    for (int i = 0; i < 4; i++) {
        if (grid->cell_vertices[cells[i]] == SV_NONE) {
            sv_vec3 centre = position(grid, cells[i], 0.5);
            grid->cell_vertices[cells[i]] = (uint32_t)grid->vertices.count;
            if (!array_push(&grid->vertices, &centre, sizeof centre)) {
                return false;
            }
        }
        face.v[grid->is_inside[point] ? i : 3 - i] = grid->cell_vertices[cells[i]];
    }
    return array_push(&grid->quads, &face, sizeof face);
}

static bool connect_cells(net *grid) {
    for (uint32_t point = 0; point < grid->point_count; point++) {
        for (int axis = 0; axis < 3 && coordinate(grid, point, 0) > 0; axis++) {
            bool is_crossed =
                coordinate(grid, point, axis) + 1 < grid->sizes[axis] &&
                grid->is_inside[point] != grid->is_inside[point + grid->strides[axis]];
            if (is_crossed && !add_quad(grid, point, axis)) {
                return false;
            }
        }
    }
    return true;
}

/* One step of Newton's method towards the surface. A point on x = 0 stays on it. */
static sv_vec3 project(sv_vec3 point) {
    const double step = 0.05;
    double slopes[3];
    for (int axis = 0; axis < 3; axis++) {
        sv_vec3 offset = {axis == 0 ? step : 0, axis == 1 ? step : 0, axis == 2 ? step : 0};
        double ahead = sv_figure_distance(vec3_add(point, offset));
        slopes[axis] = (ahead - sv_figure_distance(vec3_sub(point, offset))) / (2 * step);
    }
    sv_vec3 gradient = {slopes[0], slopes[1], slopes[2]};
    double squared = vec3_dot(gradient, gradient);
    /* In a narrow gap the gradient nearly vanishes, and a whole step would overshoot. */
    double share = sv_figure_distance(point) / (squared > 0.5 ? squared : 0.5);
    return vec3_sub(point, vec3_scale(gradient, share));
}

/* Moves each vertex to the mean of its quads' corners, and back onto the surface. */
static bool relax(net *grid) {
    struct {
        sv_vec3 sum;
        double count;
    } *means = array_of_zeros(grid->vertices.count, sizeof *means);
    if (means == NULL) {
        return false;
    }
    sv_vec3 *vertices = grid->vertices.items;
    const quad *quads = grid->quads.items;
    for (size_t i = 0; i < grid->quads.count; i++) {
        for (int pair = 0; pair < 16; pair++) {
            uint32_t vertex = quads[i].v[pair / 4];
            means[vertex].sum = vec3_add(means[vertex].sum, vertices[quads[i].v[pair % 4]]);
            means[vertex].count++;
        }
    }
    for (size_t i = 0; i < grid->vertices.count; i++) {
        sv_vec3 mean = vec3_divide(means[i].sum, means[i].count);
        mean.x = vertices[i].x == 0 ? 0 : mean.x;
        vertices[i] = project(mean);
    }
    free(means);
    return true;
}

/* Splits the quad along its shorter diagonal. */
static void add_triangles(sv_mesh_data *data, quad face, const uint32_t *mirrors) {
    const sv_vec3 *at = data->vertices;
    double first = vec3_distance(at[face.v[0]], at[face.v[2]]);
    int start = first <= vec3_distance(at[face.v[1]], at[face.v[3]]) ? 0 : 1;
    for (int i = 1; i <= 2; i++) {
        uint32_t a = face.v[start];
        uint32_t b = face.v[start + i];
        uint32_t c = face.v[(start + i + 1) % 4];
        data->triangles[data->triangle_count++] = (sv_triangle){{a, b, c}};
        data->triangles[data->triangle_count++] =
            (sv_triangle){{mirrors[a], mirrors[c], mirrors[b]}};
    }
}

static bool mirror(const net *grid, sv_mesh_data *data) {
    const sv_vec3 *half = grid->vertices.items;
    const quad *quads = grid->quads.items;
    uint32_t *mirrors = array_of_none(grid->vertices.count);
    data->vertices = array_of_zeros(2 * grid->vertices.count, sizeof *data->vertices);
    data->triangles = array_of_zeros(4 * grid->quads.count, sizeof *data->triangles);
    bool has_memory = mirrors != NULL && data->vertices != NULL && data->triangles != NULL;
    data->vertex_count = (uint32_t)grid->vertices.count;
    for (uint32_t i = 0; has_memory && i < grid->vertices.count; i++) {
        mirrors[i] = half[i].x == 0 ? i : data->vertex_count++;
        data->vertices[mirrors[i]] = (sv_vec3){-half[i].x, half[i].y, half[i].z};
        data->vertices[i] = half[i];
    }
    for (size_t i = 0; has_memory && i < grid->quads.count; i++) {
        add_triangles(data, quads[i], mirrors);
    }
    free(mirrors);
    return has_memory;
}

bool sv_figure_mesh(sv_mesh_data *data) {
    *data = (sv_mesh_data){0};
    net grid;
    bool has_memory = sample(&grid) && connect_cells(&grid);
    for (int pass = 0; has_memory && pass < RELAXING_PASSES; pass++) {
        has_memory = relax(&grid);
    }
    sv_vec3 *vertices = grid.vertices.items;
    for (size_t i = 0; has_memory && i < grid.vertices.count; i++) {
        vertices[i] = project(project(vertices[i]));
    }
    has_memory = has_memory && mirror(&grid, data);
    free(grid.is_inside);
    free(grid.cell_vertices);
    free(grid.vertices.items);
    free(grid.quads.items);
    if (!has_memory) {
        sv_mesh_data_free(data);
    }
    return has_memory;
}
