#include "base/keywords.h"

#include <stdio.h>
#include <string.h>

int keywords_find(const char *const *keywords, const char *word) {
    for (int i = 0; keywords[i] != NULL; i++) {
        if (strcmp(keywords[i], word) == 0) {
            return i;
        }
    }
    return -1;
}

keywords_text keywords_join(const char *const *keywords) {
    keywords_text joined = {"nothing"};
    size_t length = 0;
    for (size_t i = 0; keywords[i] != NULL && length < sizeof joined.text; i++) {
        const char *separator = keywords[i + 1] != NULL ? ", " : " or ";
        length += (size_t)snprintf(joined.text + length, sizeof joined.text - length, "%s%s",
                                   i > 0 ? separator : "", keywords[i]);
    }
    return joined;
}
