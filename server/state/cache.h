/* A reference-counted LRU cache of copies of stored things, by tenant and id. One lock covers
 * lookup, counts and recency; it is never held while anything is loaded or freed.
 *
 * An entry in use is never evicted, so a thing has one copy at a time. Nor is the most recent, so
 * that a thing larger than the whole cache is not loaded again for every request. */
#ifndef SERVER_CACHE_H
#define SERVER_CACHE_H

#include "base/task.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct cache cache;

typedef struct cache_entry {
    void *value;           /* zeroed at first */
    pthread_rwlock_t lock; /* for the value; the cache never takes it */

    /* When the store last agreed with the value, on the steady clock; else CACHE_UNCONFIRMED. */
    _Atomic int64_t confirmed_at_us;
} cache_entry;

#define CACHE_UNCONFIRMED INT64_MIN

typedef struct cache_options {
    uint64_t max_bytes;
    int64_t trust_us; /* how long a confirmation lasts */
    size_t value_size;
    void (*clear_value)(void *value); /* frees what the value owns */
} cache_options;

cache *cache_create(cache_options options, fault *fault);

/* `cache` may be NULL. */
void cache_destroy(cache *cache);

/* Gives a reference, or NULL if there is no such entry. */
cache_entry *cache_find(cache *cache, const task *task, const char *id);

/* Likewise, but adds what is missing. NULL when memory runs out. */
cache_entry *cache_find_or_add(cache *cache, task *task, const char *id);

void cache_release(cache *cache, cache_entry *entry);

/* Says how much memory the value takes. An entry of 0 bytes, as a new one is, goes when unused.
 * Returns by how many bytes the entries that cannot be evicted now exceed the cache's size. */
uint64_t cache_set_bytes(cache *cache, cache_entry *entry, size_t bytes);

/* No lookup finds the entry again, and it is freed with its last reference. */
void cache_forget(cache *cache, cache_entry *entry);

bool cache_trusts(const cache *cache, const cache_entry *entry);

/* For the owner to call when it has loaded a value from the store. The cache cannot tell, since a
 * request looks again at each pace, and an entry is also filled for a thing that is new. */
void cache_count_miss(cache *cache);

typedef enum cache_figure {
    CACHE_USED_BYTES,
    CACHE_MAX_BYTES,
    CACHE_ENTRIES,
    CACHE_HITS, /* lookups that found a value */
    CACHE_MISSES,
    CACHE_EVICTIONS,
    CACHE_FIGURE_COUNT,
} cache_figure;

typedef struct cache_figures {
    uint64_t values[CACHE_FIGURE_COUNT];
} cache_figures;

cache_figures cache_read_figures(cache *cache);

#endif
