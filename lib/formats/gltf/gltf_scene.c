/* Walks the default scene depth-first, twice: to count it, and then to add it. */
#include "formats/gltf/gltf_deform.h"
#include "formats/gltf/gltf_hierarchy.h"

enum {
    /* The specification gives a node one parent, but some exporters share subtrees. */
    MAX_REPEATED_VISITS = 100000
};

typedef struct open_node {
    size_t index;
    sv_json_iterator children;
    sv_gltf_transform transform;
} open_node;

typedef struct scene_walk {
    sv_gltf *gltf;
    sv_builder *builder;
    bool is_counting;
    uint64_t vertex_count, triangle_count;
    size_t visits;
    sv_array path;    /* of open_node: a stack of our own, as trees can be very deep */
    bool *is_on_path; /* by node */
} scene_walk;

enum {
    TRANSLATION,
    ROTATION,
    SCALE,
    POSE_PARTS
};

typedef struct instance_list {
    uint32_t count;
    const sv_gltf_accessor *parts[POSE_PARTS]; /* all NULL for a node that is not instanced */
} instance_list;

static instance_list instances_of(sv_gltf *gltf, sv_span node) {
    static const char *const names[POSE_PARTS] = {"TRANSLATION", "ROTATION", "SCALE"};
    sv_span extension = sv_gltf_extension(gltf, node, "EXT_mesh_gpu_instancing");
    sv_span attributes = sv_gltf_member(gltf, extension, "attributes");
    instance_list instances = {.count = 1};
    bool has_count = false;
    for (size_t i = 0; i < POSE_PARTS; i++) {
        const sv_gltf_accessor *part = sv_gltf_accessor_at(
            gltf, sv_gltf_member(gltf, attributes, names[i]), i == ROTATION ? 4 : 3);
        if (part == NULL) {
            continue;
        }
        sv_gltf_check_backed(gltf, part);
        if (has_count && part->count != instances.count) {
            sv_gltf_fail(gltf, attributes,
                         "the accessors of an instanced node differ in count; export it again");
        }
        instances.parts[i] = part;
        instances.count = part->count;
        has_count = true;
    }
    return instances;
}

static void add_instances(scene_walk *walk, sv_gltf_mesh *mesh, const instance_list *instances,
                          sv_gltf_placement placement) {
    sv_gltf_cursor cursors[POSE_PARTS];
    for (size_t i = 0; i < POSE_PARTS; i++) {
        cursors[i] = sv_gltf_cursor_of(walk->gltf, instances->parts[i]);
    }
    for (uint32_t instance = 0; instance < instances->count && gltf_ok(walk->gltf); instance++) {
        sv_gltf_pose pose = gltf_rest_pose();
        double *parts[POSE_PARTS] = {pose.translation, pose.rotation, pose.scale};
        for (size_t i = 0; i < POSE_PARTS; i++) {
            if (instances->parts[i] != NULL) {
                sv_gltf_next(&cursors[i], parts[i]);
            }
        }
        placement.instance = sv_gltf_transform_of_pose(&pose);
        sv_gltf_add_mesh(walk->gltf, mesh, &placement, walk->builder);
    }
}

static void count_instances(scene_walk *walk, const sv_gltf_mesh *mesh,
                            const sv_gltf_placement *placement, uint32_t instance_count) {
    uint64_t vertex_count =
        gltf_deforms(placement) ? mesh->deformed_vertex_count : mesh->vertex_count;
    /* One copy first, so that the products cannot overflow. */
    walk->gltf->status = sv_builder_check_room(walk->builder, vertex_count, mesh->triangle_count);
    if (gltf_ok(walk->gltf)) {
        walk->vertex_count += vertex_count * instance_count;
        walk->triangle_count += mesh->triangle_count * instance_count;
        walk->gltf->status =
            sv_builder_check_room(walk->builder, walk->vertex_count, walk->triangle_count);
    }
}

static void add_part(scene_walk *walk, sv_span node, const sv_gltf_mesh *mesh, uint32_t first) {
    sv_span name = sv_gltf_member(walk->gltf, node, "name");
    if (!json_is_string(name) || name.size == 2) {
        name = mesh->name;
    }
    char text[SV_MAX_NAME_SIZE];
    size_t size = json_is_string(name) ? sv_json_unescape(name, text, sizeof text) : 0;
    uint32_t count = walk->builder->data.triangle_count - first;
    if (size == 0 && count == walk->triangle_count) {
        return; /* a nameless part that is the whole mesh says nothing */
    }
    if (gltf_ok(walk->gltf) && count > 0) {
        walk->gltf->status =
            sv_builder_add_part(walk->builder, (sv_span){text, size}, first, count);
    }
}

static sv_gltf_placement placement_of(sv_gltf *gltf, const sv_gltf_mesh *mesh, sv_span node,
                                      const sv_gltf_transform *transform) {
    sv_span weights = sv_gltf_member(gltf, node, "weights");
    sv_gltf_placement placement = {.node = *transform};
    placement.weights =
        weights.start != NULL ? sv_gltf_effective_weights(gltf, weights) : mesh->weights;
    placement.skin = sv_gltf_skin_at(gltf, sv_gltf_member(gltf, node, "skin"));
    return placement;
}

/* `node` is absent for a mesh in a file without nodes. */
static void visit_mesh(scene_walk *walk, sv_gltf_item *item, sv_span node,
                       const sv_gltf_transform *transform) {
    sv_gltf_mesh *mesh = sv_gltf_mesh_of(walk->gltf, item);
    if (mesh == NULL || mesh->triangle_count == 0) {
        return;
    }
    instance_list instances = instances_of(walk->gltf, node);
    sv_gltf_placement placement = placement_of(walk->gltf, mesh, node, transform);
    if (!gltf_ok(walk->gltf)) {
        return;
    }
    if (walk->is_counting) {
        count_instances(walk, mesh, &placement, instances.count);
        return;
    }
    uint32_t first = walk->builder->data.triangle_count;
    add_instances(walk, mesh, &instances, placement);
    add_part(walk, node, mesh, first);
}

static void enter_node(scene_walk *walk, const sv_gltf_item *item, sv_gltf_transform parent) {
    sv_gltf *gltf = walk->gltf;
    if (item == NULL) {
        return;
    }
    open_node node = {.index = gltf_index_of_node(gltf, item)};
    if (walk->is_on_path[node.index]) {
        sv_gltf_fail_cycle(gltf, item);
    } else if (++walk->visits > gltf->tables[SV_GLTF_NODES].count + MAX_REPEATED_VISITS) {
        sv_gltf_fail_too_large(gltf, "nodes with several parents repeat more than 100000 times; "
                                     "export the scene as a tree, or with its meshes joined");
    }
    sv_gltf_transform local = sv_gltf_transform_of_node(gltf, item->json);
    node.transform = sv_gltf_compose(&parent, &local);
    node.children = sv_gltf_elements(gltf, sv_gltf_member(gltf, item->json, "children"));
    visit_mesh(walk,
               sv_gltf_item_at(gltf, SV_GLTF_MESHES, sv_gltf_member(gltf, item->json, "mesh")),
               item->json, &node.transform);
    walk->is_on_path[node.index] = true;
    if (!array_push(&walk->path, &node, sizeof node)) {
        sv_gltf_fail_out_of_memory(gltf);
    }
}

static void walk_tree(scene_walk *walk, const sv_gltf_item *root) {
    enter_node(walk, root, gltf_identity());
    while (gltf_ok(walk->gltf) && walk->path.count > 0) {
        open_node *node = (open_node *)walk->path.items + walk->path.count - 1;
        sv_span child;
        if (sv_json_next(&node->children, NULL, &child)) {
            enter_node(walk, sv_gltf_item_at(walk->gltf, SV_GLTF_NODES, child), node->transform);
        } else {
            walk->is_on_path[node->index] = false;
            walk->path.count--;
        }
    }
}

static void walk_default_scene(scene_walk *walk) {
    sv_gltf *gltf = walk->gltf;
    const sv_gltf_item *scene = gltf->scene.start != NULL
                                    ? sv_gltf_item_at(gltf, SV_GLTF_SCENES, gltf->scene)
                                    : gltf->tables[SV_GLTF_SCENES].items;
    if (scene == NULL) {
        return;
    }
    sv_json_iterator roots = sv_gltf_elements(gltf, sv_gltf_member(gltf, scene->json, "nodes"));
    for (sv_span root; gltf_ok(gltf) && sv_json_next(&roots, NULL, &root);) {
        walk_tree(walk, sv_gltf_item_at(gltf, SV_GLTF_NODES, root));
    }
}

static void walk_parentless_nodes(scene_walk *walk) {
    sv_gltf *gltf = walk->gltf;
    const sv_gltf_item *nodes = gltf->tables[SV_GLTF_NODES].items;
    size_t count = gltf->tables[SV_GLTF_NODES].count;
    const uint32_t *parents = sv_gltf_parents(gltf);
    for (size_t i = 0; parents != NULL && i < count && gltf_ok(gltf); i++) {
        if (parents[i] == SV_NONE) {
            walk_tree(walk, &nodes[i]);
        }
    }
}

/* A file without scenes is a library: all its trees count, or failing those, all its meshes. */
static void walk_file(scene_walk *walk) {
    const sv_array *tables = walk->gltf->tables;
    walk->visits = 0;
    if (tables[SV_GLTF_SCENES].count > 0) {
        walk_default_scene(walk);
    } else if (tables[SV_GLTF_NODES].count > 0) {
        walk_parentless_nodes(walk);
    } else {
        sv_gltf_transform identity = gltf_identity();
        for (size_t i = 0; i < tables[SV_GLTF_MESHES].count; i++) {
            visit_mesh(walk, (sv_gltf_item *)tables[SV_GLTF_MESHES].items + i, (sv_span){NULL, 0},
                       &identity);
        }
    }
}

void sv_gltf_add_scene(sv_gltf *gltf, sv_builder *builder) {
    scene_walk walk = {.gltf = gltf, .builder = builder, .is_counting = true};
    walk.is_on_path = sv_gltf_allocate(gltf, gltf->tables[SV_GLTF_NODES].count * sizeof(bool));
    if (walk.is_on_path == NULL) {
        return;
    }
    walk_file(&walk);
    if (gltf_ok(gltf)) {
        walk.is_counting = false;
        walk_file(&walk);
    }
    free(walk.path.items);
}
