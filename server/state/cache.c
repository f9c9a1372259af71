#include "state/cache.h"

#include "base/clock.h"

#include <stdlib.h>
#include <string.h>

typedef struct cache_key {
    const char *tenant;
    const char *id;
} cache_key;

static int compare_keys(const cache_key *a, const cache_key *b) {
    return strcmp(a->id, b->id) != 0 || strcmp(a->tenant, b->tenant) != 0;
}

#define HASH_NONFATAL_OOM 1
#define HASH_KEYCMP(a, b, size) compare_keys(a, b)
#include <uthash.h>
#include <utlist.h>

typedef struct node {
    cache_entry entry; /* first, so that each converts to the other */
    cache_key key;
    size_t references;
    size_t bytes;
    bool is_listed;
    UT_hash_handle hh;
    struct node *prev, *next;
    char key_text[];
} node;

struct cache {
    cache_options options;
    pthread_mutex_t lock;
    uint64_t hits; /* under the lock that a lookup holds anyway, and beside it in memory */
    node *by_key;
    node *by_recency; /* the oldest first */
    uint64_t bytes;
    uint64_t misses;
    uint64_t evictions;
};

/* Eight bytes at a time, because a pick looks up a 64-digit id for each of its panels. */
static unsigned hash_of_text(const char *text) {
    const uint64_t multiplier = 0x9E3779B97F4A7C15U;
    uint64_t hash = 0;
    size_t left = strlen(text);
    for (; left >= sizeof(uint64_t); left -= sizeof(uint64_t), text += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, text, sizeof word);
        hash = (hash ^ hash >> 32 ^ word) * multiplier;
    }
    for (; left > 0; left--, text++) {
        hash = (hash ^ hash >> 32 ^ (unsigned char)*text) * multiplier;
    }
    return (unsigned)((hash ^ hash >> 32) * multiplier >> 32);
}

/* Of both parts, since thousands of sessions may each have a permit for the same mesh. */
static unsigned hash_of(cache_key key) {
    return hash_of_text(key.id) ^ hash_of_text(key.tenant);
}

static node *create_node(const cache *cache, cache_key key) {
    size_t tenant_size = strlen(key.tenant) + 1;
    size_t id_size = strlen(key.id) + 1;
    node *node = calloc(1, sizeof *node + tenant_size + id_size);
    void *value = calloc(1, cache->options.value_size);
    if (node == NULL || value == NULL) {
        free(node);
        free(value);
        return NULL;
    }
    node->key.tenant = memcpy(node->key_text, key.tenant, tenant_size);
    node->key.id = memcpy(node->key_text + tenant_size, key.id, id_size);
    node->entry.value = value;
    atomic_init(&node->entry.confirmed_at_us, CACHE_UNCONFIRMED);

    /* By default, a stream of readers would keep a writer out for ever. */
    pthread_rwlockattr_t kind;
    pthread_rwlockattr_init(&kind);
#ifdef __GLIBC__
    pthread_rwlockattr_setkind_np(&kind, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
#endif
    pthread_rwlock_init(&node->entry.lock, &kind);
    pthread_rwlockattr_destroy(&kind);
    return node;
}

/* Frees a chain of nodes that are no longer in the cache. */
static void destroy_nodes(const cache *cache, node *chain) {
    while (chain != NULL) {
        node *next = chain->next;
        cache->options.clear_value(chain->entry.value);
        pthread_rwlock_destroy(&chain->entry.lock);
        free(chain->entry.value);
        free(chain);
        chain = next;
    }
}

cache *cache_create(cache_options options, fault *fault) {
    cache *cache = calloc(1, sizeof *cache);
    if (cache == NULL) {
        fail_out_of_memory(fault);
        return NULL;
    }
    cache->options = options;
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

void cache_destroy(cache *cache) {
    if (cache == NULL) {
        return;
    }
    HASH_CLEAR(hh, cache->by_key);
    destroy_nodes(cache, cache->by_recency);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

/* The next four need the lock. */

static node *take_reference(cache *cache, cache_key key, unsigned hash) {
    node *found = NULL;
    HASH_FIND_BYHASHVALUE(hh, cache->by_key, &key, sizeof key, hash, found);
    if (found == NULL) {
        return NULL;
    }
    found->references++;
    cache->hits += found->bytes > 0;
    if (found->next != NULL) {
        DL_DELETE(cache->by_recency, found);
        DL_APPEND(cache->by_recency, found);
    }
    return found;
}

static bool list_node(cache *cache, node *added, unsigned hash) {
    HASH_ADD_BYHASHVALUE(hh, cache->by_key, key, sizeof added->key, hash, added);
    if (added->hh.tbl == NULL) {
        return false;
    }
    DL_APPEND(cache->by_recency, added);
    added->is_listed = true;
    added->references = 1;
    return true;
}

static void unlist_node(cache *cache, node *removed) {
    if (!removed->is_listed || cache->by_key == NULL) {
        return;
    }
    HASH_DELETE(hh, cache->by_key, removed);
    DL_DELETE(cache->by_recency, removed);
    removed->is_listed = false;
    cache->bytes -= removed->bytes;
}

/* Adds what it evicts to `evicted`. */
static void evict(cache *cache, node **evicted) {
    node *oldest = cache->by_recency;
    while (cache->bytes > cache->options.max_bytes && oldest != NULL && oldest->next != NULL) {
        node *next = oldest->next;
        if (oldest->references == 0) {
            unlist_node(cache, oldest);
            LL_PREPEND(*evicted, oldest);
            cache->evictions++;
        }
        oldest = next;
    }
}

cache_entry *cache_find(cache *cache, const task *task, const char *id) {
    cache_key key = {task->tenant, id};
    unsigned hash = hash_of(key);
    pthread_mutex_lock(&cache->lock);
    node *found = take_reference(cache, key, hash);
    pthread_mutex_unlock(&cache->lock);
    return (cache_entry *)found;
}

cache_entry *cache_find_or_add(cache *cache, task *task, const char *id) {
    cache_key key = {task->tenant, id};
    unsigned hash = hash_of(key);
    pthread_mutex_lock(&cache->lock);
    node *found = take_reference(cache, key, hash);
    node *added = found == NULL ? create_node(cache, key) : NULL;
    if (added != NULL && list_node(cache, added, hash)) {
        found = added;
    }
    pthread_mutex_unlock(&cache->lock);
    if (found == NULL) {
        destroy_nodes(cache, added);
        fail_out_of_memory(&task->fault);
    }
    return (cache_entry *)found;
}

void cache_release(cache *cache, cache_entry *entry) {
    node *released = (node *)entry;
    node *evicted = NULL;
    pthread_mutex_lock(&cache->lock);
    released->references--;
    if (released->references == 0 && (released->bytes == 0 || !released->is_listed)) {
        unlist_node(cache, released);
        LL_PREPEND(evicted, released);
    } else {
        evict(cache, &evicted);
    }
    pthread_mutex_unlock(&cache->lock);
    destroy_nodes(cache, evicted);
}

uint64_t cache_set_bytes(cache *cache, cache_entry *entry, size_t bytes) {
    node *resized = (node *)entry;
    node *evicted = NULL;
    size_t total = bytes > 0 ? bytes + sizeof *resized : 0;
    pthread_mutex_lock(&cache->lock);
    if (resized->is_listed) {
        cache->bytes = cache->bytes - resized->bytes + total;
    }
    resized->bytes = total;
    evict(cache, &evicted);
    uint64_t max_bytes = cache->options.max_bytes;
    uint64_t excess = cache->bytes > max_bytes ? cache->bytes - max_bytes : 0;
    pthread_mutex_unlock(&cache->lock);
    destroy_nodes(cache, evicted);
    return excess;
}

void cache_forget(cache *cache, cache_entry *entry) {
    pthread_mutex_lock(&cache->lock);
    unlist_node(cache, (node *)entry);
    pthread_mutex_unlock(&cache->lock);
}

bool cache_trusts(const cache *cache, const cache_entry *entry) {
    int64_t confirmed_at_us = entry->confirmed_at_us;
    return confirmed_at_us != CACHE_UNCONFIRMED &&
           clock_steady_us() - confirmed_at_us < cache->options.trust_us;
}

void cache_count_miss(cache *cache) {
    pthread_mutex_lock(&cache->lock);
    cache->misses++;
    pthread_mutex_unlock(&cache->lock);
}

cache_figures cache_read_figures(cache *cache) {
    pthread_mutex_lock(&cache->lock);
    cache_figures figures = {{
        [CACHE_USED_BYTES] = cache->bytes,
        [CACHE_MAX_BYTES] = cache->options.max_bytes,
        [CACHE_ENTRIES] = HASH_COUNT(cache->by_key),
        [CACHE_HITS] = cache->hits,
        [CACHE_MISSES] = cache->misses,
        [CACHE_EVICTIONS] = cache->evictions,
    }};
    pthread_mutex_unlock(&cache->lock);
    return figures;
}
