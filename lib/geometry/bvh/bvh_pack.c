/* The builder's last step: from leaves that list triangles to the tree's one block of memory. Each
 * leaf is copied, with its vertices, right behind its node. */
#include "geometry/bvh/bvh.h"

#include "geometry/base/job.h"
#include "geometry/base/memory_hints.h"

#include <stdlib.h>
#include <string.h>

enum {
    HASH_BITS = 12,
    /* More than a sheet needs, so that the block seldom grows. */
    USUAL_BYTES_PER_TRIANGLE = 56,
    /* In triangles: how far ahead their indices, and then their vertices, are asked for. */
    INDEX_LEAD = 48,
    VERTEX_LEAD = 24,
};

typedef struct packer {
    const sv_mesh_data *data;
    const sv_bvh_draft *draft;
    sv_job *job;
    uint32_t packed; /* how many of the draft's triangles */
    char *block;
    size_t block_size;
    char *lines; /* within the block */
    uint32_t line_count;
    double scale;  /* of the whole tree's space */
    uint16_t grid; /* for the leaf that is being placed */
    bool has_crack_or_island;
    uint32_t tiny_count;  /* the triangles in leaves that are too small for their grid */
    uint32_t island;      /* the one that is being placed, as a child; 0 for none */
    uint32_t branch_line; /* for the next branch, among the lines set aside at the start */
    /* The pack that is being filled, with room for a triangle that turns out not to fit. */
    sv_vec3 vertices[SV_BVH_PACK_SIZE + 3];
    /* By hash: where in its pack such a position was last seen. Only a guess, so never cleared. */
    uint8_t last_seen[1 << HASH_BITS];
} packer;

/* The shifts bring down the high bits, which are all that round numbers have. */
static inline unsigned hash_of(const uint64_t bits[3]) {
    uint64_t mixed =
        (bits[0] ^ bits[0] >> 33) + (bits[1] ^ bits[1] >> 22) + (bits[2] ^ bits[2] >> 11);
    return (unsigned)(mixed * 0x9E3779B97F4A7C15U >> (64 - HASH_BITS));
}

/* Finds or adds a vertex. It goes by position, since many files repeat their vertices. */
static inline uint8_t place_vertex(packer *packer, const sv_vec3 *vertex, unsigned *count) {
    uint64_t bits[3];
    memcpy(bits, vertex, sizeof bits);
    uint8_t *guess = &packer->last_seen[hash_of(bits)];
    unsigned place = *guess;
    uint64_t seen[3];
    memcpy(seen, &packer->vertices[place], sizeof seen);
    uint64_t difference = (bits[0] ^ seen[0]) | (bits[1] ^ seen[1]) | (bits[2] ^ seen[2]);
    /* Arithmetic is faster than a branch that cannot be predicted. */
    unsigned is_new = (unsigned)(difference != 0) | (unsigned)(place >= *count);
    place += is_new * (*count - place);
    packer->vertices[*count] = *vertex;
    *count += is_new;
    *guess = (uint8_t)place;
    return (uint8_t)place;
}

static inline void place_corners(packer *packer, const sv_triangle *triangle, sv_bvh_pack *pack,
                                 unsigned slot, unsigned *vertex_count) {
    const sv_vec3 *vertices = packer->data->vertices;
    const sv_vec3 *corners[3] = {&vertices[triangle->v[0]], &vertices[triangle->v[1]],
                                 &vertices[triangle->v[2]]};
    unsigned ranks[3];
    bool is_reversed = sv_rank_corners(corners, ranks);
    unsigned ranked = 0; /* a byte for each vertex */
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; corner++) {
        ranked |= (unsigned)place_vertex(packer, corners[corner], vertex_count)
                  << 8 * ranks[corner];
    }
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        pack->corners[i][slot] = sv_bvh_pack_corner(ranked >> 8 * i & 15, ranks[i], is_reversed);
    }
    if (!sv_has_rough_area(corners) && sv_triangle_is_crack(corners)) {
        packer->has_crack_or_island = true;
    }
}

/* Takes triangles up to `end`, or until one's vertices do not fit. */
static void fill_pack(packer *packer, sv_bvh_pack *pack, uint32_t end) {
    const sv_mesh_data *data = packer->data;
    unsigned slot = 0;
    unsigned vertex_count = 0;
    for (; packer->packed < end; packer->packed++, slot++) {
        const uint32_t *upcoming = &packer->draft->order[packer->packed];
        if (packer->packed + INDEX_LEAD < data->triangle_count) {
            __builtin_prefetch(&data->triangles[upcoming[INDEX_LEAD]]);
            prefetch_corners(data, upcoming[VERTEX_LEAD]);
        }
        uint32_t triangle = upcoming[0];
        unsigned count = vertex_count;
        place_corners(packer, &data->triangles[triangle], pack, slot, &count);
        if (count > SV_BVH_PACK_SIZE) {
            break;
        }
        vertex_count = count;
        pack->triangles[slot] = triangle;
    }
    pack->triangle_count = (uint8_t)slot;
    pack->vertex_count = (uint8_t)vertex_count;
    pack->grid = packer->grid;
    for (unsigned v = 0; v < vertex_count; v++) {
        pack->coordinates[v] = packer->vertices[v].x;
        pack->coordinates[v + vertex_count] = packer->vertices[v].y;
        pack->coordinates[v + 2 * vertex_count] = packer->vertices[v].z;
    }
}

/* In tree lengths: how much the margins of a nearby ray, and their rounding, can widen a box. */
static const float NEARBY_SLACK = 4 * SV_BVH_NEARBY * SV_BVH_MARGIN;

/* A projected vertex is off the ray by at most the box's width and its depth, since no slope is
 * over 1. */
static void measure_leaf(packer *packer, const sv_bvh_node *node, int slot) {
    float widest = 0;
    for (int axis = 0; axis < 3; axis++) {
        float width = node->walls[axis][1][slot] - node->walls[axis][0][slot];
        widest = width > widest ? width : widest;
    }
    double finest = packer->scale * (INT16_MAX - 2) / (2 * (widest + NEARBY_SLACK));
    uint64_t bits;
    memcpy(&bits, &finest, sizeof bits);
    packer->grid = (uint16_t)((bits >> 48) - 1);
    if (widest < NEARBY_SLACK / 2) {
        packer->tiny_count += sv_bvh_child_line(node->children[slot]);
    }
}

static void *line_at(const packer *packer, uint32_t line) {
    return packer->lines + (size_t)line * SV_BVH_LINE;
}

/* With room to align the lines, and to read the last pack as if it were full. */
static size_t block_size_for(size_t line_count) {
    return (1 + line_count + SV_BVH_FULL_PACK_LINES) * SV_BVH_LINE;
}

/* aligned_alloc would be simpler, but its blocks can neither grow nor shrink. */
static bool resize(packer *packer, size_t size) {
    size_t old_lead = (uintptr_t)packer->lines - (uintptr_t)packer->block;
    char *block = realloc(packer->block, size);
    if (block == NULL) {
        return false;
    }
    size_t lead = -(uintptr_t)block % SV_BVH_LINE;
    if (lead != old_lead) {
        memmove(block + lead, block + old_lead, (size_t)packer->line_count * SV_BVH_LINE);
    }
    sv_prefer_huge_pages(block, size);
    packer->block = block;
    packer->block_size = size;
    packer->lines = block + lead;
    return true;
}

/* For one more node, pack or island. */
static bool make_room(packer *packer) {
    size_t needed = block_size_for(packer->line_count);
    if (needed / SV_BVH_LINE > SV_BVH_MAX_LINES) {
        return false;
    }
    return needed <= packer->block_size || resize(packer, needed + needed / 4);
}

static bool place_leaf(packer *packer, uint32_t *child) {
    uint32_t triangle_count = sv_bvh_child_line(*child);
    uint32_t end = packer->packed + triangle_count;
    *child = sv_bvh_child(packer->line_count, SV_BVH_PACK);
    while (packer->packed < end) {
        if (!make_room(packer)) {
            return false;
        }
        sv_bvh_pack *pack = line_at(packer, packer->line_count);
        memset(pack, 0, SV_BVH_FULL_PACK_LINES * SV_BVH_LINE);
        fill_pack(packer, pack, end);
        size_t size = sizeof *pack + pack->vertex_count * sizeof(sv_vec3);
        packer->line_count += (uint32_t)((size + SV_BVH_LINE - 1) / SV_BVH_LINE);
        pack->next = packer->packed < end ? sv_bvh_child(packer->line_count, SV_BVH_PACK) : 0;
    }
    return job_advance(packer->job, triangle_count);
}

static bool place_child(packer *packer, uint32_t *child);

static bool place_island(packer *packer, uint32_t *child) {
    sv_bvh_island island = packer->draft->islands[sv_bvh_child_line(*child)];
    if (!make_room(packer)) {
        return false;
    }
    uint32_t line = packer->line_count++;
    *child = sv_bvh_child(line, SV_BVH_ISLAND);
    packer->has_crack_or_island = true;
    island.outer = packer->island;
    packer->island = *child;
    bool ok = place_child(packer, &island.root);
    packer->island = island.outer;
    memcpy(line_at(packer, line), &island, sizeof island);
    return ok;
}

static bool place_node(packer *packer, uint32_t *child) {
    sv_bvh_node node = packer->draft->nodes[sv_bvh_child_line(*child)];
    sv_bvh_kind kind = sv_bvh_child_kind(*child);
    if (!make_room(packer)) {
        return false;
    }
    uint32_t *next_line = kind == SV_BVH_TWIG ? &packer->line_count : &packer->branch_line;
    uint32_t line = *next_line;
    *next_line += SV_BVH_NODE_LINES;
    for (int slot = 0; slot < SV_BVH_WIDTH && node.children[slot] != 0; slot++) {
        if (sv_bvh_child_kind(node.children[slot]) == SV_BVH_PACK) {
            measure_leaf(packer, &node, slot);
        }
        if (!place_child(packer, &node.children[slot])) {
            return false;
        }
    }
    memcpy(line_at(packer, line), &node, sizeof node);
    *child = sv_bvh_child(line, kind);
    return true;
}

/* Turns a child of the draft into one of the tree. */
static bool place_child(packer *packer, uint32_t *child) {
    if (sv_bvh_child_is_node(*child)) {
        return place_node(packer, child);
    }
    return sv_bvh_child_kind(*child) == SV_BVH_PACK ? place_leaf(packer, child)
                                                    : place_island(packer, child);
}

/* Within these bounds, no area reaches SV_MOST_PLAIN_AREA. A coordinate in steps of any pack's grid
 * stays under 2^46, so doubles hold it to a small part of a step. */
static bool is_ordinary(const packer *packer, const sv_bvh_space *space) {
    return !packer->has_crack_or_island && packer->tiny_count <= packer->packed / 8 &&
           space->scale > 0x1p-80 && space->scale < 0x1p80 &&
           sv_largest_component(space->centre) * space->scale < 0x1p20;
}

bool sv_bvh_pack_draft(sv_bvh *bvh, const sv_bvh_draft *draft, const sv_mesh_data *data,
                       sv_job *job) {
    packer packer = {.data = data, .draft = draft, .job = job, .scale = bvh->space.scale};
    uint32_t branch_lines = (uint32_t)draft->branch_count * SV_BVH_NODE_LINES;
    size_t usual = (size_t)data->triangle_count * USUAL_BYTES_PER_TRIANGLE;
    if (!resize(&packer, block_size_for(branch_lines) + usual)) {
        return false;
    }
    packer.line_count = branch_lines;
    uint32_t root = sv_bvh_child(0, SV_BVH_BRANCH);
    bool ok = place_node(&packer, &root) && resize(&packer, block_size_for(packer.line_count));
    bvh->block = packer.block;
    bvh->block_size = packer.block_size;
    bvh->lines = packer.lines;
    bvh->is_ordinary = is_ordinary(&packer, &bvh->space);
    return ok;
}
