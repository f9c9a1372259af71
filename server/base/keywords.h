/* NULL-terminated lists of words: the members of an object, the values of an option. */
#ifndef SERVER_KEYWORDS_H
#define SERVER_KEYWORDS_H

#include <stddef.h>

#define KEYWORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NO_KEYWORDS ((const char *const[]){NULL})

/* The word's index, or -1. */
int keywords_find(const char *const *keywords, const char *word);

typedef struct keywords_text {
    char text[300];
} keywords_text;

/* As in "a, b or c", for messages. */
keywords_text keywords_join(const char *const *keywords);

#endif
