/* The clocks. */
#ifndef SERVER_CLOCK_H
#define SERVER_CLOCK_H

#include <stdint.h>

/* "2030-01-31T23:59:59.999Z" and a terminator. */
#define TIMESTAMP_SIZE 25

/* Milliseconds since 1970, for what is stored or shown. */
int64_t clock_wall_ms(void);

/* Microseconds since some moment, for durations. */
int64_t clock_steady_us(void);

/* Microseconds for which the calling thread has had a CPU. */
int64_t clock_thread_us(void);

/* RFC 3339, in UTC. */
void clock_format(int64_t wall_ms, char timestamp[TIMESTAMP_SIZE]);

#endif
