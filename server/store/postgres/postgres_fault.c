/* The codes are those of "PostgreSQL Error Codes", appendix A of its manual. */
#include "store/postgres/postgres_fault.h"

#include <string.h>

static const struct {
    const char *state; /* an SQLSTATE, or the first two characters for its whole class */
    fault_code code;
    const char *advice;
} MEANINGS[] = {
    /* Every write looks before it leaps, so a foreign key fails only in a race: a mesh was deleted
     * as a session took it. The next attempt sees who won. */
    {"23503", FAULT_STALE, "try again"},
    {"40", FAULT_STALE, "try again"},
    {"53100", FAULT_STORE_FULL, "free some space, or delete meshes or sessions"},
    {"53", FAULT_BUSY, "try again shortly"},
    {"55P03", FAULT_BUSY, "try again shortly"},
    {"54", FAULT_TOO_LARGE, "a value is too large for the store"},
    {"42501", FAULT_STORE_UNAVAILABLE, "the user must own the database, or its schema selvage"},
    {"08", FAULT_STORE_UNAVAILABLE, "try again shortly"},
    {"25006", FAULT_STORE_UNAVAILABLE, "it is a standby, or read-only"},
    {"25P03", FAULT_STORE_UNAVAILABLE, "try again shortly"},
    {"57", FAULT_STORE_UNAVAILABLE, "try again shortly"},
    {"58", FAULT_STORE_UNAVAILABLE, "check its disk"},
};

bool postgres_fail_unreachable(fault *fault) {
    return FAIL(fault, FAULT_STORE_UNAVAILABLE, "the database does not answer; try again shortly");
}

bool postgres_fail_with(const PGresult *result, fault *fault) {
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *cause = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    if (state == NULL || cause == NULL) {
        return postgres_fail_unreachable(fault);
    }
    for (size_t i = 0; i < sizeof MEANINGS / sizeof *MEANINGS; i++) {
        if (strncmp(state, MEANINGS[i].state, strlen(MEANINGS[i].state)) == 0) {
            return FAIL(fault, MEANINGS[i].code, "the database says \"%s\"; %s", cause,
                        MEANINGS[i].advice);
        }
    }
    return FAIL(fault, FAULT_INTERNAL, "PostgreSQL failed with %s: %s", state, cause);
}
