/* From what libpq reports to a fault. */
#ifndef SERVER_POSTGRES_FAULT_H
#define SERVER_POSTGRES_FAULT_H

#include "base/fault.h"

#include <libpq-fe.h>

/* For a result that is an error. Returns false. */
bool postgres_fail_with(const PGresult *result, fault *fault);

bool postgres_fail_unreachable(fault *fault);

#endif
