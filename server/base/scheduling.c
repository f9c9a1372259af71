#include "base/scheduling.h"

#include <sched.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SHORT_SLICE_NS = 100 * 1000,
    LONG_SLICE_NS = 20 * 1000 * 1000,
};

/* The first version of struct sched_attr in sched_setattr(2), which older C libraries lack. */
typedef struct thread_attributes {
    uint32_t size;
    uint32_t policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t slice_ns;
    uint64_t deadline_ns;
    uint64_t period_ns;
} thread_attributes;

static _Thread_local bool is_in_background;

/* On Linux, each thread has a priority of its own. */
static int own_niceness(void) {
    return getpriority(PRIO_PROCESS, (id_t)gettid());
}

/* Since Linux 6.12, a waking thread preempts one that has asked for a longer time slice. With
 * niceness alone, the running thread finishes its slice, which takes milliseconds. */
static void ask_for_slice(uint64_t slice_ns) {
    thread_attributes attributes = {
        .size = sizeof attributes,
        .policy = (uint32_t)sched_getscheduler(0),
        .nice = own_niceness(),
        .slice_ns = slice_ns,
    };
    syscall(SYS_sched_setattr, 0, &attributes, 0);
}

void scheduling_be_prompt(void) {
    ask_for_slice(SHORT_SLICE_NS);
}

void scheduling_work_in_background(int niceness) {
    setpriority(PRIO_PROCESS, (id_t)gettid(), own_niceness() + niceness);
    ask_for_slice(LONG_SLICE_NS);
    is_in_background = true;
}

bool scheduling_is_in_background(void) {
    return is_in_background;
}
