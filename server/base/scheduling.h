/* Hints to the kernel's scheduler about the calling thread, which keep long work from delaying
 * picks. Where they are refused or unknown, only latency suffers. */
#ifndef SERVER_SCHEDULING_H
#define SERVER_SCHEDULING_H

#include <stdbool.h>

/* Asks for a short time slice, so the thread runs soon after it wakes. New threads inherit this. */
void scheduling_be_prompt(void);

/* Asks for a long time slice, so waking threads preempt this one, and adds to its niceness. */
void scheduling_work_in_background(int niceness);

bool scheduling_is_in_background(void);

#endif
