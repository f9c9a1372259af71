#ifndef SELVAGE_HUGE_PAGES_H
#define SELVAGE_HUGE_PAGES_H

#include <stddef.h>

/* Hints that a large block, not yet written, will be used all over. Huge pages then save most of
 * its page faults and address look-ups. Does nothing for a small block, or outside Linux. */
void sv_prefer_huge_pages(void *block, size_t size);

#endif
