/* Files in the program, so that an installed daemon needs no others. */
#ifndef SERVER_EMBED_H
#define SERVER_EMBED_H

#include <selvage/text.h>

#include <stdint.h>

/* Defines `static sv_span name(void)`. The compiler does not list `path` as a dependency, so a
 * makefile has to. */
#define EMBED_FILE(name, path)                                                                     \
    __asm__(".pushsection .rodata\n" #name "_start: .incbin \"" path "\"\n" #name "_end:\n"        \
            ".popsection");                                                                        \
    extern const char name##_start[] __attribute__((visibility("hidden")));                        \
    extern const char name##_end[] __attribute__((visibility("hidden")));                          \
    static sv_span name(void) {                                                                    \
        return (sv_span){name##_start, (uintptr_t)name##_end - (uintptr_t)name##_start};           \
    }

#endif
