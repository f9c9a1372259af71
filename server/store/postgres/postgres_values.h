/* A statement's values and rows, in PostgreSQL's binary form. */
#ifndef SERVER_POSTGRES_VALUES_H
#define SERVER_POSTGRES_VALUES_H

#include "store/store.h"

#include <libpq-fe.h>

#define POSTGRES_BINARY 1

/* The arrays that libpq takes. They point into this struct and into the statement. */
typedef struct postgres_values {
    int count;
    Oid types[SQL_MAX_VALUES];
    const char *bytes[SQL_MAX_VALUES];
    int sizes[SQL_MAX_VALUES];
    int formats[SQL_MAX_VALUES];
    uint64_t integers[SQL_MAX_VALUES];
} postgres_values;

bool postgres_encode_values(const statement *statement, postgres_values *values, fault *fault);

/* Calls the statement's visitor, and sets its count of rows. */
bool postgres_visit_rows(PGresult *result, statement *statement, fault *fault);

#endif
