#include "base/machine.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define CGROUP_ROOT "/sys/fs/cgroup"
#define MOST_CACHE_BYTES (UINT64_C(2) << 30)

enum {
    PROGRAM_BYTES = 64 << 20, /* the address space of the libraries and the fixed threads */
    STACKS_PER_IO_THREAD = 6, /* its own, four workers' and a helper's */
};

static uint64_t smaller(uint64_t first, uint64_t second) {
    return first < second ? first : second;
}

/* The number that is a file's first (0) or second (1) word; 0 for "max" or a missing file. */
static long long read_number(const char *folder, const char *name, int word) {
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return 0;
    }
    char words[2][32];
    int count = fscanf(file, "%31s %31s", words[0], words[1]);
    fclose(file);
    return word < count ? strtoll(words[word], NULL, 10) : 0;
}

/* What a cgroup's folder allows of something; UINT64_MAX for any amount. */
typedef uint64_t limit_reader(const char *folder);

static uint64_t tightest_limit(const char *root, const char *group, limit_reader *read_limit) {
    uint64_t limit = UINT64_MAX;
    char folder[PATH_MAX];
    int length = snprintf(folder, sizeof folder, "%s%s/", root, group);
    if (length < 0 || (size_t)length >= sizeof folder) {
        return limit;
    }
    char *below_root = folder + strlen(root);
    for (char *slash = strrchr(below_root, '/'); slash != NULL; slash = strrchr(below_root, '/')) {
        *slash = '\0';
        limit = smaller(limit, read_limit(folder));
    }
    return limit;
}

static void find_own_group(char group[PATH_MAX]) {
    snprintf(group, PATH_MAX, "/");
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (file == NULL) {
        return;
    }
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file) != NULL) {
        if (strncmp(line, "0::", 3) == 0) {
            snprintf(group, PATH_MAX, "%.*s", (int)strcspn(line + 3, "\n"), line + 3);
        }
    }
    fclose(file);
}

static uint64_t quota_in_cpus(long long quota, long long period) {
    return quota > 0 && period > 0 ? (uint64_t)((quota + period - 1) / period) : UINT_MAX;
}

static uint64_t read_cpu_quota(const char *folder) {
    return quota_in_cpus(read_number(folder, "cpu.max", 0), read_number(folder, "cpu.max", 1));
}

unsigned machine_cpu_quota(const char *root, const char *group) {
    /* Version 1 of cgroups, as a container sees it. */
    uint64_t cpus = quota_in_cpus(read_number(root, "cpu/cpu.cfs_quota_us", 0),
                                  read_number(root, "cpu/cpu.cfs_period_us", 0));
    return (unsigned)smaller(cpus, tightest_limit(root, group, read_cpu_quota));
}

unsigned machine_cpu_count(void) {
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    char group[PATH_MAX];
    find_own_group(group);
    unsigned quota = machine_cpu_quota(CGROUP_ROOT, group);
    return count < 1 ? 1 : (unsigned)smaller((uint64_t)count, quota);
}

static uint64_t limit_in_bytes(long long number) {
    return number > 0 ? (uint64_t)number : UINT64_MAX;
}

static uint64_t read_memory_limit(const char *folder) {
    return limit_in_bytes(read_number(folder, "memory.max", 0));
}

uint64_t machine_memory_limit(const char *root, const char *group) {
    uint64_t version_1 = limit_in_bytes(read_number(root, "memory/memory.limit_in_bytes", 0));
    return smaller(version_1, tightest_limit(root, group, read_memory_limit));
}

static uint64_t resource_limit(int resource) {
    struct rlimit limit;
    bool is_set = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return is_set ? limit.rlim_cur : UINT64_MAX;
}

uint64_t machine_address_space(void) {
    return smaller(resource_limit(RLIMIT_AS), resource_limit(RLIMIT_DATA));
}

/* max(whole - taken, whole / 4) */
static uint64_t rest_of(uint64_t whole, uint64_t taken) {
    return taken < whole - whole / 4 ? whole - taken : whole / 4;
}

uint64_t machine_memory(unsigned threads) {
    char group[PATH_MAX];
    find_own_group(group);
    uint64_t physical = limit_in_bytes((long long)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    uint64_t stacks = (uint64_t)threads * STACKS_PER_IO_THREAD * MACHINE_SMALL_STACK_BYTES;
    return smaller(smaller(physical, machine_memory_limit(CGROUP_ROOT, group)),
                   rest_of(machine_address_space(), PROGRAM_BYTES + stacks));
}

uint64_t machine_default_cache(uint64_t memory) {
    return smaller(memory / 4, MOST_CACHE_BYTES);
}

/* budget = max(memory - cache_bytes - memory / 5, memory / 4)
 *
 * The fifth is reserved for connections, sessions, the store and heap fragmentation. */
uint64_t machine_default_budget(uint64_t memory, uint64_t cache_bytes) {
    return rest_of(memory, cache_bytes + memory / 5);
}

/* The XDG specification says to ignore a relative path. */
static const char *absolute_path_in(const char *variable) {
    const char *path = getenv(variable);
    return path != NULL && path[0] == '/' ? path : NULL;
}

char *machine_default_store(fault *fault) {
    const char *folder = absolute_path_in("XDG_STATE_HOME");
    const char *below = "";
    if (folder == NULL) {
        folder = absolute_path_in("HOME");
        below = "/.local/state";
    }
    if (folder == NULL) {
        fault_set(fault, FAULT_INVALID_FIELD,
                  "neither XDG_STATE_HOME nor HOME names a folder for the store; pass --store "
                  "sqlite:PATH");
        return NULL;
    }
    char *store = NULL;
    if (asprintf(&store, "sqlite:%s%s/selvage/store.db", folder, below) < 0) {
        fail_out_of_memory(fault);
        return NULL;
    }
    return store;
}
