#include "store/postgres/postgres_pool.h"

#include <time.h>

enum {
    PATIENCE_SECONDS = 15
};

void postgres_pool_init(postgres_pool *pool) {
    pthread_mutex_init(&pool->lock, NULL);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&pool->has_idle, &attributes);
    pthread_condattr_destroy(&attributes);
    for (size_t i = 0; i < POSTGRES_POOL_SIZE; i++) {
        pool->idle[pool->idle_count++] = &pool->connections[i];
    }
}

void postgres_pool_destroy(postgres_pool *pool) {
    for (size_t i = 0; i < POSTGRES_POOL_SIZE; i++) {
        postgres_disconnect(&pool->connections[i]);
    }
    pthread_cond_destroy(&pool->has_idle);
    pthread_mutex_destroy(&pool->lock);
}

postgres_connection *postgres_pool_take(postgres_pool *pool, fault *fault) {
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;

    pthread_mutex_lock(&pool->lock);
    bool has_time = true;
    while (pool->idle_count == 0 && has_time) {
        has_time = pthread_cond_timedwait(&pool->has_idle, &pool->lock, &deadline) == 0;
    }
    postgres_connection *connection = pool->idle_count > 0 ? pool->idle[--pool->idle_count] : NULL;
    pthread_mutex_unlock(&pool->lock);

    if (connection == NULL) {
        fault_set(fault, FAULT_BUSY, "the database is slow to answer; try again shortly");
    }
    return connection;
}

void postgres_pool_give_back(postgres_pool *pool, postgres_connection *connection) {
    pthread_mutex_lock(&pool->lock);
    pool->idle[pool->idle_count++] = connection;
    pthread_cond_signal(&pool->has_idle);
    pthread_mutex_unlock(&pool->lock);
}
