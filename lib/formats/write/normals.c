/* A welded group's normal is the sum of its triangles' normals, each weighted by the triangle's
 * angle there (Thürmer and Wüthrich, 1998). Unlike weights by area, these do not lean towards the
 * coarser of two panels at a seam. */
#include "formats/write/normals.h"

#include "geometry/base/job.h"
#include "geometry/base/vector.h"

#include <stdlib.h>

/* Rounding decides which way a triangle faces when the sine of one of its angles is below this. */
static const double MIN_SINE = 1e-5;
/* A sum shorter than this, in radians, has cancelled out. */
static const double MIN_SUM = 1e-6;
static const sv_vec3 DEFAULT_NORMAL = {0, 0, 1};

typedef struct face {
    sv_vec3 normal;
    double angles[3]; /* all 0 for a sliver */
} face;

typedef struct smoother {
    const sv_mesh_data *data;
    const sv_mesh_analysis *analysis;
    sv_job *job;
    sv_vec3 *normals;  /* a group's is at its lowest vertex, and is zero while it has none */
    bool *is_in_front; /* whether a triangle that is no duplicate uses the vertex */
} smoother;

static uint32_t group_of(const smoother *work, uint32_t vertex) {
    return work->analysis->groups != NULL ? work->analysis->groups[vertex] : vertex;
}

static bool is_zero(sv_vec3 vector) {
    return vector.x == 0 && vector.y == 0 && vector.z == 0;
}

/* False for a triangle without area. Unit edges keep the products in range at any scale. */
static bool measure_face(const sv_mesh_data *data, uint32_t triangle, face *measured) {
    const uint32_t *corners = data->triangles[triangle].v;
    sv_vec3 edges[3];
    for (int k = 0; k < 3; k++) {
        sv_vec3 edge = vec3_sub(data->vertices[corners[(k + 1) % 3]], data->vertices[corners[k]]);
        if (!vec3_normalize(edge, &edges[k])) {
            return false;
        }
    }
    *measured = (face){0};
    for (int k = 0; k < 3; k++) {
        sv_vec3 arriving = edges[(k + 2) % 3];
        double sine = vec3_length(vec3_cross(arriving, edges[k]));
        if (sine < MIN_SINE) {
            *measured = (face){0};
            break;
        }
        measured->angles[k] = atan2(sine, -vec3_dot(arriving, edges[k]));
    }
    return vec3_normalize(vec3_cross(edges[0], edges[1]), &measured->normal);
}

static void add_triangle(smoother *work, uint32_t triangle) {
    const uint32_t *corners = work->data->triangles[triangle].v;
    uint32_t groups[3];
    for (int k = 0; k < 3; k++) {
        groups[k] = group_of(work, corners[k]);
        work->is_in_front[corners[k]] = true;
    }
    bool is_collapsed = groups[0] == groups[1] || groups[1] == groups[2] || groups[2] == groups[0];
    face measured;
    if (is_collapsed || !measure_face(work->data, triangle, &measured)) {
        return;
    }
    for (int k = 0; k < 3; k++) {
        sv_vec3 *sum = &work->normals[groups[k]];
        *sum = vec3_add(*sum, vec3_scale(measured.normal, measured.angles[k]));
    }
}

/* Leaves out duplicates, since the back of a double-sided surface would cancel its front. */
static void sum_triangles(smoother *work) {
    uint32_t duplicate_count = work->analysis->topology.duplicate_triangles;
    uint32_t next_duplicate = 0;
    for (uint32_t i = 0; i < work->data->triangle_count && job_tick(work->job, i); i++) {
        if (next_duplicate < duplicate_count && work->analysis->duplicates[next_duplicate] == i) {
            next_duplicate++;
        } else {
            add_triangle(work, i);
        }
    }
}

static void normalize_sums(smoother *work) {
    for (uint32_t i = 0; i < work->data->vertex_count; i++) {
        double length = vec3_length(work->normals[i]);
        work->normals[i] = length >= MIN_SUM ? vec3_divide(work->normals[i], length) : (sv_vec3){0};
    }
}

/* Gives a group that has no normal yet that of its first triangle with an area. */
static void fill_from_first_triangles(smoother *work) {
    for (uint32_t i = 0; i < work->data->triangle_count && job_tick(work->job, i); i++) {
        for (int k = 0; k < 3; k++) {
            sv_vec3 *normal = &work->normals[group_of(work, work->data->triangles[i].v[k])];
            face measured;
            if (is_zero(*normal) && measure_face(work->data, i, &measured)) {
                *normal = measured.normal;
            }
        }
    }
}

static void share_within_groups(smoother *work) {
    for (uint32_t i = 0; i < work->data->vertex_count; i++) {
        sv_vec3 normal = work->normals[group_of(work, i)];
        work->normals[i] = is_zero(normal) ? DEFAULT_NORMAL : normal;
    }
}

static void reverse_back_vertices(smoother *work) {
    uint32_t duplicate_count = work->analysis->topology.duplicate_triangles;
    for (uint32_t i = 0; i < duplicate_count && job_tick(work->job, i); i++) {
        uint32_t triangle = work->analysis->duplicates[i];
        face measured;
        if (!measure_face(work->data, triangle, &measured)) {
            continue;
        }
        for (int k = 0; k < 3; k++) {
            uint32_t vertex = work->data->triangles[triangle].v[k];
            sv_vec3 *normal = &work->normals[vertex];
            if (!work->is_in_front[vertex] && vec3_dot(*normal, measured.normal) < 0) {
                *normal = vec3_sub((sv_vec3){0}, *normal);
            }
        }
    }
}

sv_status sv_smooth_normals(const sv_mesh *mesh, sv_job *job, sv_vec3 **normals, sv_error *error) {
    const sv_mesh_data *data = sv_mesh_get_data(mesh);
    smoother work = {
        .data = data,
        .analysis = sv_mesh_get_analysis(mesh),
        .job = job,
        .normals = calloc(data->vertex_count, sizeof *work.normals),
        .is_in_front = calloc(data->vertex_count, sizeof *work.is_in_front),
    };
    bool allocated = work.normals != NULL && work.is_in_front != NULL;
    if (allocated) {
        sum_triangles(&work);
        normalize_sums(&work);
        fill_from_first_triangles(&work);
        share_within_groups(&work);
        reverse_back_vertices(&work);
    }
    free(work.is_in_front);
    if (!allocated || !job_continues(job)) {
        free(work.normals);
        return job_fail(job, error);
    }
    *normals = work.normals;
    return SV_OK;
}
