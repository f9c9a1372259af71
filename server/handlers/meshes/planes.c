/* Planes and segments: geometry that needs no session. */
#include "handlers/handlers.h"
#include "json/geometry.h"

#include <math.h>

static const double DEFAULT_TOLERANCE_PER_LENGTH = 1e-5;

static const char *const RELATION_NAMES[] = {
    [SV_PLANE_HIT] = "hit",
    [SV_PLANE_BEHIND] = "behind",
    [SV_PLANE_PARALLEL] = "parallel",
    [SV_PLANE_COPLANAR] = "coplanar",
};

static void read_three_points(const json_value *value, sv_plane *plane) {
    json_expect_object(value, KEYWORDS("points", "transform"));
    json_value member = json_member(value, "points");
    sv_vec3 points[3];
    json_vec3s(&member, points, 3);
    sv_error error;
    sv_status status = sv_plane_from_points(points[0], points[1], points[2], plane, &error);
    json_accept(&member, status, &error);
}

static void read_point_and_normal(const json_value *value, sv_plane *plane) {
    json_expect_object(value, KEYWORDS("point", "normal", "transform"));
    sv_vec3 point = json_vec3(JSON_AT(value, "point"));
    json_value normal = json_member(value, "normal");
    sv_error error;
    json_accept(&normal, sv_plane_from_normal(point, json_vec3(&normal), plane, &error), &error);
}

static void read_coefficients(const json_value *value, sv_plane *plane) {
    json_expect_object(value, KEYWORDS("coefficients", "transform"));
    json_value member = json_member(value, "coefficients");
    double coefficients[4];
    json_numbers(&member, coefficients, 4);
    sv_error error;
    json_accept(&member, sv_plane_from_coefficients(coefficients, plane, &error), &error);
}

static void read_three_js_plane(const json_value *value, sv_plane *plane) {
    json_expect_object(value, KEYWORDS("normal", "constant", "transform", "isPlane"));
    json_value member = json_member(value, "normal");
    sv_vec3 normal = json_vec3(&member);
    double constant = json_number(JSON_AT(value, "constant"));
    double coefficients[4] = {normal.x, normal.y, normal.z, constant};
    sv_error error;
    json_accept(&member, sv_plane_from_coefficients(coefficients, plane, &error), &error);
}

static void read_mesh_triangle(call *call, const json_value *value, sv_plane *plane) {
    json_expect_object(value, KEYWORDS("mesh", "triangle", "transform"));
    json_value member = json_member(value, "triangle");
    uint32_t triangle = json_is_present(&member) ? json_index(&member) : 0;
    const cached_mesh *mesh = call_borrow_named_mesh(call, JSON_AT(value, "mesh"));
    if (mesh == NULL) {
        return;
    }
    const sv_mesh_data *data = sv_mesh_get_data(mesh->geometry);
    if (triangle >= data->triangle_count) {
        json_refuse(&member, "must be below the mesh's %u triangles", data->triangle_count);
        return;
    }
    const uint32_t *corners = data->triangles[triangle].v;
    sv_error error;
    sv_status status = sv_plane_from_points(data->vertices[corners[0]], data->vertices[corners[1]],
                                            data->vertices[corners[2]], plane, &error);
    json_accept(&member, status, &error);
}

static sv_plane read_plane(call *call, const json_value *value) {
    sv_plane plane = {.normal = {0, 0, 1}};
    if (json_has(value, "points")) {
        read_three_points(value, &plane);
    } else if (json_has(value, "coefficients")) {
        read_coefficients(value, &plane);
    } else if (json_has(value, "mesh")) {
        read_mesh_triangle(call, value, &plane);
    } else if (json_has(value, "constant")) {
        read_three_js_plane(value, &plane);
    } else if (json_has(value, "point") || json_has(value, "normal")) {
        read_point_and_normal(value, &plane);
    } else {
        json_refuse(value, "must be an object with points, point and normal, coefficients or mesh");
    }
    if (!json_has(value, "transform")) {
        return plane;
    }
    sv_transform transform = json_transform(JSON_AT(value, "transform"));
    return sv_plane_transform(plane, &transform);
}

static sv_plane_hit cast_at_plane(sv_plane plane, sv_ray ray, const json_value *ray_value) {
    if (json_has(ray_value, "end")) {
        return sv_plane_raycast_through(plane, ray, json_vec3(JSON_AT(ray_value, "end")));
    }
    return sv_plane_raycast(plane, ray);
}

bool handle_plane_raycast(call *call) {
    json_expect_object(&call->body, KEYWORDS("ray", "plane"));
    sv_pointer pointer;
    sv_ray ray = json_ray(JSON_AT(&call->body, "ray"), &pointer);
    sv_plane plane = read_plane(call, JSON_AT(&call->body, "plane"));
    if (!call_ok(call)) {
        return false;
    }
    sv_plane_hit hit = cast_at_plane(plane, ray, JSON_AT(&call->body, "ray"));
    buffer *out = call->out;
    json_begin_object(out, NULL);
    json_write_string(out, "status", RELATION_NAMES[hit.relation]);
    if (hit.relation == SV_PLANE_HIT || hit.relation == SV_PLANE_BEHIND) {
        json_write_number(out, "distance", hit.distance);
        json_write_vec3(out, "point", hit.point);
    } else {
        json_write_null(out, "distance");
        json_write_null(out, "point");
    }
    json_write_vec3(out, "normal", plane.normal);
    json_end_object(out);
    return true;
}

bool handle_segment_project(call *call) {
    json_expect_object(&call->body, KEYWORDS("point", "segment", "tolerance"));
    sv_vec3 point = json_vec3(JSON_AT(&call->body, "point"));
    sv_vec3 ends[2];
    json_vec3s(JSON_AT(&call->body, "segment"), ends, 2);
    sv_segment_projection projection = sv_segment_project(point, ends[0], ends[1]);
    double tolerance = json_number_or(JSON_AT(&call->body, "tolerance"), 0, INFINITY,
                                      DEFAULT_TOLERANCE_PER_LENGTH * projection.length);
    if (!call_ok(call)) {
        return false;
    }
    buffer *out = call->out;
    json_begin_object(out, NULL);
    json_write_vec3(out, "point", projection.point);
    json_write_number(out, "t", projection.t);
    json_write_number(out, "distance", projection.distance);
    json_write_number(out, "line_distance", projection.line_distance);
    json_write_bool(out, "on_segment", projection.distance <= tolerance);
    json_end_object(out);
    return true;
}
