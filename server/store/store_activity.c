#include "store/store_activity.h"

#include "base/clock.h"

static const char *const MODE_LABELS[TRANSACTION_MODES] = {
    [TRANSACTION_READ] = "mode=\"read\"",
    [TRANSACTION_WRITE] = "mode=\"write\"",
    [TRANSACTION_BULK] = "mode=\"bulk\"",
};

static const metric DURATIONS = {"selvage_store_transaction_duration_seconds", "histogram",
                                 "Transactions, with their wait for a connection."};
static const metric ERRORS = {"selvage_store_errors_total", "counter",
                              "Transactions that found the store locked, full, damaged or gone."};

/* A missing mesh or a lost race also rolls back, and is no fault of the store's. */
static bool is_store_error(fault_code code) {
    return code == FAULT_BUSY || code == FAULT_STORE_FULL || code == FAULT_INTERNAL ||
           code == FAULT_STORE_UNAVAILABLE || code == FAULT_STORE_DAMAGED;
}

void store_activity_count(store_activity *activity, transaction_mode mode, int64_t asked_at_us,
                          fault_code failure) {
    histogram_observe(&activity->durations[mode], clock_steady_us() - asked_at_us);
    if (is_store_error(failure)) {
        counter_add(&activity->errors[mode], 1);
    }
}

void store_activity_write(buffer *out, const store_activity *activity) {
    metric_begin(out, &DURATIONS);
    for (size_t mode = 0; mode < TRANSACTION_MODES; mode++) {
        metric_write_histogram(out, &DURATIONS, MODE_LABELS[mode], &activity->durations[mode]);
    }
    metric_begin(out, &ERRORS);
    for (size_t mode = 0; mode < TRANSACTION_MODES; mode++) {
        double errors = (double)counter_read(&activity->errors[mode]);
        metric_write_sample(out, &ERRORS, MODE_LABELS[mode], errors);
    }
}
