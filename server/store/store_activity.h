/* Counts a store's transactions, whatever its engine. */
#ifndef SERVER_STORE_ACTIVITY_H
#define SERVER_STORE_ACTIVITY_H

#include "store/store.h"
#include "telemetry/metrics.h"

#define TRANSACTION_MODES (TRANSACTION_BULK + 1)

/* Zeroed at first. */
struct store_activity {
    histogram durations[TRANSACTION_MODES];
    counter errors[TRANSACTION_MODES];
};

/* Call once a transaction is over, or has failed to begin. `asked_at_us` is from
 * before it waited for a connection, and `failure` is FAULT_NONE if it committed. */
void store_activity_count(store_activity *activity, transaction_mode mode, int64_t asked_at_us,
                          fault_code failure);

void store_activity_write(buffer *out, const store_activity *activity);

#endif
