/* The limits of the machine, and the defaults that depend on them. */
#ifndef SERVER_MACHINE_H
#define SERVER_MACHINE_H

#include "base/fault.h"

/* A thread's stack when address space is limited. */
#define MACHINE_SMALL_STACK_BYTES (1U << 20)

/* The tighter of `ulimit -v` and `ulimit -d`, in bytes. UINT64_MAX without either. */
uint64_t machine_address_space(void);

/* The CPUs that the process may use, by its affinity and its cgroup's quota. At least 1. */
unsigned machine_cpu_count(void);

/* The tightest CPU quota of a cgroup (a path that starts with "/") and its ancestors, in CPUs,
 * rounded up. UINT_MAX when there is none. `root` is where cgroups are mounted. */
unsigned machine_cpu_quota(const char *root, const char *group);

/* The tightest memory limit of a cgroup and its ancestors, in bytes. UINT64_MAX without one. */
uint64_t machine_memory_limit(const char *root, const char *group);

/* The memory that the daemon may use: the least of physical memory, the cgroup's limit, and the
 * address space that is left after the program and its threads' stacks. `threads` is the number of
 * I/O threads. */
uint64_t machine_memory(unsigned threads);

/* The defaults of --cache-bytes and --budget-bytes, given that memory. */
uint64_t machine_default_cache(uint64_t memory);
uint64_t machine_default_budget(uint64_t memory, uint64_t cache_bytes);

/* "sqlite:PATH" under the XDG state folder, from malloc. NULL on failure. */
char *machine_default_store(fault *fault);

#endif
