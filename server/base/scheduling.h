/* Hints to the kernel's scheduler about the calling thread, which keep long work from delaying
 * picks. Where they are refused or unknown, only latency suffers. */
#ifndef SERVER_SCHEDULING_H
#define SERVER_SCHEDULING_H

#include <stdbool.h>

/* The thread runs as soon as it wakes, as do the threads that it starts. */
void scheduling_be_prompt(void);

/* The thread gives way to any that wakes on its CPU, and its niceness rises by `niceness`. */
void scheduling_work_in_background(int niceness);

bool scheduling_is_in_background(void);

#endif
