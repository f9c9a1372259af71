/* A fixed number of PostgreSQL connections, lent to one thread at a time. The most recently used is
 * lent first, so a quiet daemon opens few. */
#ifndef SERVER_POSTGRES_POOL_H
#define SERVER_POSTGRES_POOL_H

#include "store/postgres/postgres_connection.h"

#include <pthread.h>

#define POSTGRES_POOL_SIZE 12

typedef struct postgres_pool {
    pthread_mutex_t lock;
    pthread_cond_t has_idle;
    postgres_connection connections[POSTGRES_POOL_SIZE];
    postgres_connection *idle[POSTGRES_POOL_SIZE];
    size_t idle_count;
} postgres_pool;

/* For a zeroed pool. */
void postgres_pool_init(postgres_pool *pool);
void postgres_pool_destroy(postgres_pool *pool);

/* The connection may be closed. FAULT_BUSY after a long wait. */
postgres_connection *postgres_pool_take(postgres_pool *pool, fault *fault);
void postgres_pool_give_back(postgres_pool *pool, postgres_connection *connection);

#endif
