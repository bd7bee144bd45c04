// Hints for CPUs that stream through memory. Where a compiler lacks one, it costs only speed.
#pragma once

// Asks for a cache line. The processor's own prefetcher stops at the end of each page.
#if defined(__x86_64__) || defined(__aarch64__)
#define FETCH_AHEAD(pointer) __builtin_prefetch((const void*)(size_t)(pointer))
#else
#define FETCH_AHEAD(pointer)
#endif

// A store that passes the caches by. A CPU otherwise reads each line before it overwrites it, which
// makes three transfers of a copy's two.
#define STREAM(value, pointer) (*(pointer) = (value))

#ifdef __has_builtin
#if __has_builtin(__builtin_nontemporal_store)
#undef STREAM
#define STREAM(value, pointer) __builtin_nontemporal_store(value, pointer)
#endif
#endif
