#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): how libc is asked for madvise */

#include "geometry/base/memory_hints.h"

#if defined(__linux__)

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    LEAST_SIZE = 4 << 20
};

void sv_prefer_huge_pages(void *block, size_t size) {
    if (size >= LEAST_SIZE) {
        /* From the start of its first page: realloc cannot remap a mapping that advice has split.
         */
        size_t lead = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)block - lead, lead + size, MADV_HUGEPAGE);
    }
}

#else

void sv_prefer_huge_pages(void *block, size_t size) {
    (void)block;
    (void)size;
}

#endif
