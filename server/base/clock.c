#include "base/clock.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

static int64_t read_us(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int64_t clock_wall_ms(void) {
    return read_us(CLOCK_REALTIME) / 1000;
}

int64_t clock_steady_us(void) {
    return read_us(CLOCK_MONOTONIC);
}

/* Each thread keeps its last one, since a busy log asks for the same many times. */
void clock_format(int64_t wall_ms, char timestamp[TIMESTAMP_SIZE]) {
    static _Thread_local int64_t last_ms;
    static _Thread_local char last[TIMESTAMP_SIZE];
    if (wall_ms != last_ms || last[0] == '\0') {
        time_t seconds = (time_t)(wall_ms / 1000);
        struct tm parts = {0};
        gmtime_r(&seconds, &parts);
        size_t length = strftime(last, sizeof last, "%Y-%m-%dT%H:%M:%S", &parts);
        snprintf(last + length, sizeof last - length, ".%03dZ", (int)(wall_ms % 1000));
        last_ms = wall_ms;
    }
    memcpy(timestamp, last, sizeof last);
}
