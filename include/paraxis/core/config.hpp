#pragma once

// PARAXIS_COMPILED means that the program links the compiled library, so headers only declare what it holds.
// Without it they include the definitions, and the library is header-only.

/// Marks a non-template function that the compiled library defines.
#ifdef PARAXIS_COMPILED
#define PARAXIS_INLINE
#else
#define PARAXIS_INLINE inline
#endif
