/* An 8-wide bounding volume hierarchy over a mesh's triangles.
 *
 * Its boxes are floats in tree space: mesh space, moved to the mesh's centre and scaled to fit
 * within -1 to 1. Floats cannot tell apart triangles that fill only a speck of that space, as
 * happens beside a stray vertex or in a distant cluster. Those form an island: a subtree with a
 * tree space of its own.
 *
 * Its leaves hold exact copies of their vertices, so a ray waits for memory once at each leaf, and
 * never for the mesh's own arrays, whatever their order. */
#ifndef SELVAGE_BVH_H
#define SELVAGE_BVH_H

#include "geometry/bvh/ray_triangle.h"

#include <selvage/mesh.h>

enum {
    SV_BVH_WIDTH = 8,
    /* The most vertices in a pack, and its slots for triangles. */
    SV_BVH_PACK_SIZE = 16,
    /* The most triangles in a leaf. So many from a sheet nearly always fit in one pack. */
    SV_BVH_LEAF_SIZE = SV_BVH_PACK_SIZE,
    /* A cache line. Each node and each pack starts at one. */
    SV_BVH_LINE = 64,
    /* Below this depth, ranges are halved wherever their triangles lie... */
    SV_BVH_SPATIAL_DEPTH = 16,
    /* ...and nine levels of halving use up SV_MAX_TRIANGLES. */
    SV_BVH_MAX_DEPTH = SV_BVH_SPATIAL_DEPTH + 9,
    /* A twig and its first packs. A ray that waits for them together waits only once. */
    SV_BVH_TWIG_LINES = 24,
    /* About how many steps of a job the building takes. */
    SV_BVH_STEPS_PER_TRIANGLE = 20,
};

/* Boxes and rays each widen by this share of their own largest coordinate. Rounding them to float
 * and the slab test come to 6 * 2^-24 of it at most. */
#define SV_BVH_MARGIN 0x1p-20F

/* In tree lengths, on each axis: how far from the centre a ray may start to count as nearby. */
#define SV_BVH_NEARBY 256.0F

typedef enum sv_bvh_kind {
    SV_BVH_BRANCH, /* a node. These lie together, from the root on, and tend to stay cached */
    SV_BVH_TWIG,   /* a node with only packs below it, which follow it in memory */
    SV_BVH_PACK,
    SV_BVH_ISLAND,
} sv_bvh_kind;

/* A child is the line where it starts, above two bits for its kind. The root is 0. */
static inline uint32_t sv_bvh_child(uint32_t line, sv_bvh_kind kind) {
    return line << 2 | kind;
}

static inline uint32_t sv_bvh_child_line(uint32_t child) {
    return child >> 2;
}

static inline sv_bvh_kind sv_bvh_child_kind(uint32_t child) {
    return (sv_bvh_kind)(child & 3);
}

static inline bool sv_bvh_child_is_node(uint32_t child) {
    return (child & SV_BVH_PACK) == 0;
}

typedef struct sv_bvh_node {
    float walls[3][2][SV_BVH_WIDTH]; /* by axis, low or high, and child; inside out when unused */
    uint32_t children[SV_BVH_WIDTH];
} sv_bvh_node;

/* Triangles with their vertices. A leaf is one pack, or several when it has many vertices. */
typedef struct sv_bvh_pack {
    uint32_t next; /* the leaf's next pack, as a child; 0 for none */
    uint8_t triangle_count;
    uint8_t vertex_count;
    uint16_t grid;                        /* see sv_bvh_pack_grid */
    uint8_t corners[3][SV_BVH_PACK_SIZE]; /* by rank and slot; see the functions below */
    uint32_t triangles[SV_BVH_PACK_SIZE]; /* by slot: the index in the mesh */
    /* In mesh space: each x, then each y, then each z. Reading on as if the pack were full stays
     * within the tree's memory. */
    double coordinates[];
} sv_bvh_pack;

/* A triangle's corners are ranked by position, as the exact test wants them. Each of its three
 * bytes has a vertex of the pack in its low four bits, which are all that a vector shuffle reads.
 * Above them are the rank of the mesh's corner of that number, and whether ranking reverses the
 * winding. */
static inline uint8_t sv_bvh_pack_corner(unsigned vertex, unsigned rank, bool is_reversed) {
    return (uint8_t)(vertex | rank << 4 | (unsigned)is_reversed << 6);
}

static inline unsigned sv_bvh_pack_ranked_vertex(const sv_bvh_pack *pack, size_t slot,
                                                 unsigned rank) {
    return pack->corners[rank][slot] & 15U;
}

static inline unsigned sv_bvh_pack_rank(const sv_bvh_pack *pack, size_t slot, unsigned corner) {
    return pack->corners[corner][slot] >> 4 & 3U;
}

static inline bool sv_bvh_pack_is_reversed(const sv_bvh_pack *pack, size_t slot) {
    return pack->corners[0][slot] >> 6 != 0;
}

static inline const double *sv_bvh_pack_axis(const sv_bvh_pack *pack, unsigned axis) {
    return &pack->coordinates[axis * pack->vertex_count];
}

/* Steps in a mesh length. Projected along a nearby ray that meets the leaf's box, the pack's
 * vertices lie fewer than 2^15 steps from the ray. To be had in one load, it is the pack's first
 * eight bytes as a little-endian double: `grid` sets its size, and the other members add under a
 * sixteenth. */
static inline double sv_bvh_pack_grid(const sv_bvh_pack *pack) {
    double grid;
    memcpy(&grid, pack, sizeof grid);
    return grid;
}

static inline sv_vec3 sv_bvh_pack_vertex(const sv_bvh_pack *pack, unsigned vertex) {
    return (sv_vec3){sv_bvh_pack_axis(pack, 0)[vertex], sv_bvh_pack_axis(pack, 1)[vertex],
                     sv_bvh_pack_axis(pack, 2)[vertex]};
}

enum {
    SV_BVH_NODE_LINES = (sizeof(sv_bvh_node) + SV_BVH_LINE - 1) / SV_BVH_LINE,
    SV_BVH_FULL_PACK_LINES =
        (sizeof(sv_bvh_pack) + SV_BVH_PACK_SIZE * sizeof(sv_vec3) + SV_BVH_LINE - 1) / SV_BVH_LINE,
    SV_BVH_MAX_LINES = 1 << 30,
};

typedef struct sv_bvh_space {
    sv_vec3 centre;
    double scale; /* from mesh lengths to tree lengths */
} sv_bvh_space;

/* Takes one line. */
typedef struct sv_bvh_island {
    sv_bvh_space space;
    uint32_t root;  /* its top node, as a child */
    uint32_t outer; /* the island that it lies in, as a child; 0 for none */
} sv_bvh_island;

typedef struct sv_bvh {
    void *block;
    size_t block_size;
    const char *lines; /* from the block's first whole line */
    sv_bvh_space space;
    const struct sv_bvh_engine *engine;
    /* It has no island, no crack and few tiny leaves, and its size and place are not extreme. */
    bool is_ordinary;
} sv_bvh;

/* Takes valid data, and keeps no pointer to it. NULL when out of memory or cancelled. */
sv_bvh *sv_bvh_create(const sv_mesh_data *data, sv_box bounds, sv_job *job);

/* Both accept NULL. */
void sv_bvh_destroy(sv_bvh *bvh);
size_t sv_bvh_memory(const sv_bvh *bvh);

/* The node, the pack or the island. */
static inline const void *sv_bvh_at(const sv_bvh *bvh, uint32_t child) {
    return bvh->lines + (size_t)sv_bvh_child_line(child) * SV_BVH_LINE;
}

/* Always inlined, or the compiler takes it for a call without effect. */
__attribute__((always_inline)) static inline void sv_bvh_prefetch(const sv_bvh *bvh, uint32_t child,
                                                                  int first_line, int end_line) {
    const char *start = sv_bvh_at(bvh, child);
#pragma GCC unroll 8
    for (int line = first_line; line < end_line; line++) {
        __builtin_prefetch(start + line * SV_BVH_LINE);
    }
}

/* Whether rays are likely to find the tree in the processor's caches. */
static inline bool sv_bvh_is_small(const sv_bvh *bvh) {
    return bvh->block_size < 4 << 20;
}

/* For the builder: the tree before bvh_pack.c lays it out. */

typedef struct sv_bvh_draft {
    /* In place of a line, their children have an index here, or a leaf's number of triangles. */
    const sv_bvh_node *nodes;
    const sv_bvh_island *islands;
    size_t branch_count;
    const uint32_t *order; /* triangle indices, leaf by leaf, depth first */
} sv_bvh_draft;

/* Sets the tree's block, lines and `is_ordinary`. False when out of memory or cancelled, and the
 * block is then still the tree's to free. */
bool sv_bvh_pack_draft(sv_bvh *bvh, const sv_bvh_draft *draft, const sv_mesh_data *data,
                       sv_job *job);

/* One ray's way through the packs whose boxes it meets, roughly nearest first. */

/* A ray in tree space. It meets a wall at (wall - origin) * inverse, which is always finite. */
typedef struct sv_box_ray {
    float entry_origin[3]; /* shifted forward, which widens every box */
    float exit_origin[3];  /* shifted back, likewise */
    float inverse[3];
    unsigned entry_wall[3]; /* 0 for the low wall, 1 for the high one */
    float near, far;
} sv_box_ray;

typedef struct sv_bvh_visit {
    uint32_t child;
    float entry;
} sv_bvh_visit;

typedef struct sv_bvh_walk {
    const sv_bvh *bvh;
    sv_box_ray ray;
    const sv_ray_frame *frame;
    double near, far;    /* as depths in that frame */
    double centre_depth; /* of the centre of the space that `ray` is in */
    double scale;        /* of that space */
    uint32_t island;     /* whose space that is, as a child; 0 for none */
    bool takes_turns;    /* with other walks, and so pauses where it would wait for memory */
    uint32_t pending;    /* 0 once there is no next pack */
    sv_bvh_visit stack[SV_BVH_MAX_DEPTH * SV_BVH_WIDTH];
} sv_bvh_walk;

/* The inner loops, for one kind of processor. Every engine visits the same packs in the same order.
 * Their prefilters may let different misses through, so all lead to the same answers. */
typedef struct sv_bvh_engine {
    const sv_bvh_pack *(*next)(sv_bvh_walk *walk);
    unsigned (*prefilter)(const sv_bvh_pack *pack, const sv_ray_frame *frame, double scale);
} sv_bvh_engine;

extern const sv_bvh_engine SV_BVH_PORTABLE_ENGINE;

const sv_bvh_engine *sv_bvh_fastest_engine(void);

/* Makes the frame of a mesh-space ray, and starts a walk that reaches every triangle which the
 * frame crosses from `near` to `far`. Those count in lengths of `direction`, which may have any.
 * The walk keeps a pointer to the frame. False when the ray is invalid or passes far from the mesh.
 */
bool sv_bvh_walk_start(sv_bvh_walk *walk, sv_ray_frame *frame, const sv_bvh *bvh,
                       const sv_vec3 *origin, const sv_vec3 *direction, double near, double far);

/* NULL at the end, and at a pause. The pack may still be on its way from memory, which leaves time
 * for other work. It may be empty. Prefilter it before asking for another. */
static inline const sv_bvh_pack *sv_bvh_walk_next(sv_bvh_walk *walk) {
    return walk->bvh->engine->next(walk);
}

/* A bit for each slot of the pack whose triangle the frame's line may touch. */
static inline unsigned sv_bvh_walk_prefilter(sv_bvh_walk *walk, const sv_bvh_pack *pack,
                                             const sv_ray_frame *frame) {
    walk->stack[walk->pending] = (sv_bvh_visit){pack->next, walk->ray.near};
    walk->pending += pack->next != 0;
    return walk->bvh->engine->prefilter(pack, frame, walk->scale);
}

/* Lets the walk skip what lies deeper than `depth`. Ties are still reached. */
void sv_bvh_walk_shorten(sv_bvh_walk *walk, double depth);

#endif
