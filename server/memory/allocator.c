#include "memory/allocator.h"

#include "base/machine.h"
#include "base/scheduling.h"
#include "memory/budget.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    OWN_MAPPING_BYTES = 4 << 20,
    HUGE_PAGE_BYTES = 2 << 20,
    MAPPING_OVERHEAD_BYTES = 64, /* or less */
    /* An arena reserves 64 MiB of address space, used or not. */
    ADDRESS_SPACE_PER_ARENA = 1 << 30,
    MOST_ARENAS = 64,
};

/* The names in quotes are the linker's. */
void *system_malloc(size_t size) __asm__("__real_malloc");
void *system_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *system_realloc(void *block, size_t size) __asm__("__real_realloc");
void system_free(void *block) __asm__("__real_free");
void *metered_malloc(size_t size) __asm__("__wrap_malloc");
void *metered_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *metered_realloc(void *block, size_t size) __asm__("__wrap_realloc");
void metered_free(void *block) __asm__("__wrap_free");

static void *refuse(void) {
    errno = ENOMEM;
    return NULL;
}

/* Faulting in a large block page by page takes longer than filling it. The advice covers whole
 * pages, since the kernel cannot remap a block whose parts differ. It may be ignored. */
static void ask_for_huge_pages(char *block, size_t size) {
    size_t lead = (uintptr_t)block % (size_t)getpagesize();
    madvise(block - lead, lead + size, MADV_HUGEPAGE);
}

/* A block was charged at the requested size, but will be refunded at its usable size, which is a
 * little larger. This charges the difference. */
static void *settle(void *block, size_t charged) {
    if (block == NULL) {
        budget_refund(charged);
        return NULL;
    }
    size_t size = malloc_usable_size(block);
    budget_add_rounding(size - charged);
    /* Faulting in a huge page can take milliseconds, which would delay picks on an I/O thread. */
    if (size >= OWN_MAPPING_BYTES && scheduling_is_in_background()) {
        ask_for_huge_pages(block, size);
    }
    return block;
}

void *metered_malloc(size_t size) {
    return budget_charge(size) ? settle(system_malloc(size), size) : refuse();
}

void *metered_calloc(size_t count, size_t size) {
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || !budget_charge(total)) {
        return refuse();
    }
    return settle(system_calloc(count, size), total);
}

/* The kernel keeps huge pages whole across a move only if the mapping is a whole number of them. */
static size_t fill_huge_pages(size_t size) {
    size_t pages = (size + MAPPING_OVERHEAD_BYTES - 1) / HUGE_PAGE_BYTES + 1;
    return pages * HUGE_PAGE_BYTES - MAPPING_OVERHEAD_BYTES;
}

/* Only the growth is charged, since a large block is remapped and not copied. */
void *metered_realloc(void *block, size_t size) {
    size_t old_size = malloc_usable_size(block);
    if (size > old_size && size >= OWN_MAPPING_BYTES && size <= PTRDIFF_MAX) {
        size = fill_huge_pages(size);
    }
    size_t growth = size > old_size ? size - old_size : 0;
    if (!budget_charge(growth)) {
        return refuse();
    }
    void *moved = system_realloc(block, size);
    if (moved == NULL) {
        budget_refund(growth);
        return NULL;
    }
    budget_refund(old_size + growth - size);
    return settle(moved, size);
}

void metered_free(void *block) {
    budget_refund(malloc_usable_size(block));
    system_free(block);
}

static void save_address_space(uint64_t limit) {
    uint64_t arenas = 1 + limit / ADDRESS_SPACE_PER_ARENA;
    mallopt(M_ARENA_MAX, arenas < MOST_ARENAS ? (int)arenas : MOST_ARENAS);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, MACHINE_SMALL_STACK_BYTES);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

void allocator_prepare(void) {
    /* Unless they are set, glibc raises these until each arena retains 64 MiB of freed memory. */
    mallopt(M_MMAP_THRESHOLD, OWN_MAPPING_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * OWN_MAPPING_BYTES);

    uint64_t address_space = machine_address_space();
    if (address_space != UINT64_MAX) {
        save_address_space(address_space);
    }
}
