#pragma once

// PARAXIS_COMPILED says that the program links the compiled library. Headers then only declare what it holds.
// Without it they include the definitions, and the library is headers alone.

/// Marks a definition that the compiled library holds, and that is no template.
#ifdef PARAXIS_COMPILED
#define PARAXIS_INLINE
#else
#define PARAXIS_INLINE inline
#endif
