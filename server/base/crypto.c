#include "base/crypto.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <pthread.h>

enum {
    DIGEST_SIZE = 32
};

static void write_hex(const unsigned char *bytes, size_t size, char *hex) {
    static const char DIGITS[] = "0123456789abcdef";
    for (size_t i = 0; i < size; i++) {
        hex[2 * i] = DIGITS[bytes[i] >> 4];
        hex[2 * i + 1] = DIGITS[bytes[i] & 15];
    }
    hex[2 * size] = '\0';
}

static const EVP_MD *sha256;

/* EVP_sha256 alone makes libcrypto look the algorithm up for each digest, under a shared lock. */
static void fetch_sha256(void) {
    sha256 = EVP_MD_fetch(NULL, "SHA2-256", NULL);
    if (sha256 == NULL) {
        sha256 = EVP_sha256();
    }
}

bool sha256_hex(const void *bytes, size_t size, char hex[SHA256_HEX_SIZE], fault *fault) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fetch_sha256);
    unsigned char digest[DIGEST_SIZE];
    if (EVP_Digest(bytes, size, digest, NULL, sha256, NULL) != 1) {
        return FAIL(fault, FAULT_INTERNAL, "libcrypto cannot compute SHA-256");
    }
    write_hex(digest, sizeof digest, hex);
    return true;
}

bool hashes_match(const char a[SHA256_HEX_SIZE], const char b[SHA256_HEX_SIZE]) {
    return CRYPTO_memcmp(a, b, SHA256_HEX_SIZE - 1) == 0;
}

static bool random_bytes(void *bytes, size_t size, fault *fault) {
    return RAND_bytes(bytes, (int)size) == 1 ||
           FAIL(fault, FAULT_INTERNAL, "libcrypto has no random numbers to give");
}

bool random_integer(int64_t *integer, fault *fault) {
    return random_bytes(integer, sizeof *integer, fault);
}

bool random_hex(char *hex, size_t digits, fault *fault) {
    unsigned char bytes[DIGEST_SIZE];
    if (!random_bytes(bytes, digits / 2, fault)) {
        return false;
    }
    write_hex(bytes, digits / 2, hex);
    return true;
}
