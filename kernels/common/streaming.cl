// A store that passes the caches by. A CPU otherwise reads each line before it overwrites it, which
// makes three transfers of a copy's two.
#pragma once

#define STREAM(value, pointer) (*(pointer) = (value))

#ifdef __has_builtin
#if __has_builtin(__builtin_nontemporal_store)
#undef STREAM
#define STREAM(value, pointer) __builtin_nontemporal_store(value, pointer)
#endif
#endif
