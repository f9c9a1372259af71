// Draco allocates inside its own shared library, which the linker's wrapping does not reach.
// These replacements bring it to the daemon's malloc, and so under the budget.
#include <cstdlib>
#include <new>

void *operator new(std::size_t size, const std::nothrow_t & /*tag*/) noexcept {
    return std::malloc(size > 0 ? size : 1);
}

void *operator new(std::size_t size) {
    void *block = operator new(size, std::nothrow);
    if (block == nullptr) {
        throw std::bad_alloc();
    }
    return block;
}

void operator delete(void *block) noexcept {
    std::free(block);
}

void operator delete(void *block, std::size_t /*size*/) noexcept {
    std::free(block);
}

// The standard library's array forms call those above, but a sanitizer's do not.
void *operator new[](std::size_t size) {
    return operator new(size);
}

void operator delete[](void *block) noexcept {
    std::free(block);
}

void operator delete[](void *block, std::size_t /*size*/) noexcept {
    std::free(block);
}
