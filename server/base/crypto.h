/* Hashes and random ids, from libcrypto. Each fails only when libcrypto does. */
#ifndef SERVER_CRYPTO_H
#define SERVER_CRYPTO_H

#include "base/fault.h"

/* 64 hex digits and a terminator. */
#define SHA256_HEX_SIZE 65

bool sha256_hex(const void *bytes, size_t size, char hex[SHA256_HEX_SIZE], fault *fault);

/* In constant time. */
bool hashes_match(const char a[SHA256_HEX_SIZE], const char b[SHA256_HEX_SIZE]);

bool random_integer(int64_t *integer, fault *fault);

/* Writes `digits` random hex digits, an even number of at most 64, and a terminator. */
bool random_hex(char *hex, size_t digits, fault *fault);

#endif
