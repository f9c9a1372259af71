#include "store/postgres/postgres_values.h"

#include <selvage/text.h>

#include <endian.h>
#include <limits.h>
#include <stdlib.h>

/* Fixed for ever in pg_type, which has no header for clients. */
enum {
    TYPE_BYTEA = 17,
    TYPE_BIGINT = 20,
    TYPE_INTEGER = 23,
    TYPE_TEXT = 25,
};

static int count_values(const char *sql) {
    int highest = 0;
    for (const char *mark = strchr(sql, '$'); mark != NULL; mark = strchr(mark + 1, '$')) {
        int number = mark[1] - '0';
        highest = number > highest ? number : highest;
    }
    return highest;
}

static bool is_utf8(const sql_value *value) {
    return sv_utf8_valid_prefix((sv_span){value->bytes, value->size}) == value->size;
}

static void encode_value(const sql_value *value, postgres_values *values, int index) {
    values->formats[index] = POSTGRES_BINARY;
    if (value->type == SQL_INTEGER) {
        values->integers[index] = htobe64((uint64_t)value->integer);
        values->types[index] = TYPE_BIGINT;
        values->bytes[index] = (const char *)&values->integers[index];
        values->sizes[index] = sizeof(uint64_t);
        return;
    }
    values->types[index] = value->type == SQL_TEXT ? TYPE_TEXT : TYPE_BYTEA;
    values->sizes[index] = (int)value->size;
    /* Only an id that is looked up can be bad UTF-8. As NULL it finds nothing, and is no error. */
    values->bytes[index] = value->type == SQL_BLOB || is_utf8(value) ? value->bytes : NULL;
}

bool postgres_encode_values(const statement *statement, postgres_values *values, fault *fault) {
    values->count = count_values(statement->sql);
    for (int i = 0; i < values->count; i++) {
        if (statement->values[i].size > INT_MAX) {
            return FAIL(fault, FAULT_TOO_LARGE, "a value is too large for the store");
        }
        encode_value(&statement->values[i], values, i);
    }
    return true;
}

static int64_t decode_integer(const char *bytes, size_t size) {
    if (size == sizeof(uint64_t)) {
        uint64_t wide = 0;
        memcpy(&wide, bytes, size);
        return (int64_t)be64toh(wide);
    }
    uint32_t narrow = 0;
    memcpy(&narrow, bytes, sizeof narrow);
    return (int32_t)be32toh(narrow);
}

static sql_value decode_column(const PGresult *result, int row, int column) {
    const char *bytes = PQgetvalue(result, row, column);
    size_t size = (size_t)PQgetlength(result, row, column);
    Oid type = PQgetisnull(result, row, column) ? InvalidOid : PQftype(result, column);
    if (type == TYPE_TEXT || type == TYPE_BYTEA) {
        return (sql_value){type == TYPE_TEXT ? SQL_TEXT : SQL_BLOB, 0, bytes, size};
    }
    bool is_integer = type == TYPE_BIGINT || type == TYPE_INTEGER;
    if (is_integer && PQfformat(result, column) != POSTGRES_BINARY) {
        return (sql_value){SQL_INTEGER, strtoll(bytes, NULL, 10), "", 0}; /* from a script */
    }
    return (sql_value){SQL_INTEGER, is_integer ? decode_integer(bytes, size) : 0, "", 0};
}

bool postgres_visit_rows(PGresult *result, statement *statement, fault *fault) {
    if (PQnfields(result) == 0) {
        statement->rows = strtoll(PQcmdTuples(result), NULL, 10);
        return true;
    }
    statement->rows = PQntuples(result);
    for (int row = 0; statement->visit != NULL && row < statement->rows; row++) {
        sql_value columns[SQL_MAX_VALUES];
        for (int column = 0; column < PQnfields(result); column++) {
            columns[column] = decode_column(result, row, column);
        }
        if (!statement->visit(statement->context, columns, fault)) {
            return false;
        }
    }
    return true;
}
