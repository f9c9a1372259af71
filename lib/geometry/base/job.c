/* The life of a job, and sorting under one. */
#include "geometry/base/job.h"

#include <stdlib.h>
#include <string.h>

sv_status sv_job_create(sv_job **job, sv_error *error) {
    *job = calloc(1, sizeof **job);
    return *job != NULL ? SV_OK : sv_fail_out_of_memory(error);
}

void sv_job_destroy(sv_job *job) {
    free(job);
}

void sv_job_set_callback(sv_job *job, sv_progress_callback *callback, void *context) {
    job->callback = callback;
    job->context = context;
}

void sv_job_set_lender(sv_job *job, sv_lender *lender, void *context) {
    job->lender = lender;
    job->lender_context = context;
}

/* qsort cannot be interrupted, so quicksort's partitions first cut a large array into pieces that
 * qsort finishes quickly. */

enum {
    LARGEST_PIECE = 1 << 13,
    MAX_PARTITION_DEPTH = 64, /* beyond which qsort takes over, so bad pivots cost n log n */
};

typedef struct sorter {
    sv_job *job;
    size_t size;
    int (*compare)(const void *, const void *);
} sorter;

static void swap_items(char *a, char *b, size_t size) {
    size_t at = 0;
    for (uint32_t word; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, a + at, sizeof word);
        memmove(a + at, b + at, sizeof word);
        memcpy(b + at, &word, sizeof word);
    }
    for (; at < size; at++) {
        char byte = a[at];
        a[at] = b[at];
        b[at] = byte;
    }
}

/* Moves the first item to its sorted place, with none greater before it and none less after it, and
 * returns that place. Both scans stop at equal items, which keeps the sides even. */
static size_t partition(const sorter *s, char *items, size_t count) {
    size_t low = 1;
    size_t high = count - 1;
    while (low <= high && job_advance(s->job, 1)) {
        if (s->compare(items + low * s->size, items) < 0) {
            low++;
        } else if (s->compare(items + high * s->size, items) > 0) {
            high--;
        } else {
            swap_items(items + low++ * s->size, items + high-- * s->size, s->size);
        }
    }
    swap_items(items, items + high * s->size, s->size);
    return high;
}

static bool sort_range(const sorter *s, char *items, size_t count, int depth) {
    if (s->job == NULL || count <= LARGEST_PIECE || depth == MAX_PARTITION_DEPTH) {
        qsort(items, count, s->size, s->compare);
        return job_advance(s->job, count);
    }
    /* A scrambled choice, since the middle item could fall in step with a grid's rows. */
    size_t pivot = (size_t)((count * UINT64_C(0x9E3779B97F4A7C15) >> 32) % count);
    swap_items(items, items + pivot * s->size, s->size);
    size_t place = partition(s, items, count);
    return job_continues(s->job) && sort_range(s, items, place, depth + 1) &&
           sort_range(s, items + (place + 1) * s->size, count - place - 1, depth + 1);
}

bool sv_job_sort(sv_job *job, void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *)) {
    return count == 0 || sort_range(&(sorter){job, size, compare}, items, count, 0);
}
