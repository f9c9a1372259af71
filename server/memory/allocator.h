/* The daemon's allocator: the C library's, with each block charged to the memory budget.
 *
 * The linker sends every malloc, calloc, realloc and free of the daemon and of libselvage here
 * (--wrap, in the Makefile). So a handler needs no estimate of its memory, and a small file that
 * stands for a huge mesh is stopped like any other: by an allocation that fails. */
#ifndef SERVER_ALLOCATOR_H
#define SERVER_ALLOCATOR_H

/* Limits the memory that the C library retains outside the budget. Call it before any thread
 * starts. */
void allocator_prepare(void);

#endif
