#pragma once

// PARAXIS_COMPILED means that the program links the compiled library, so headers only declare what it holds.
// Without it they include the definitions, and the library is header-only.

/// Marks the definition of a non-template function of the compiled library. Only one unit there includes it,
/// which clang-tidy cannot know.
#if defined(PARAXIS_COMPILED) && !defined(__clang_analyzer__)
#define PARAXIS_INLINE
#else
#define PARAXIS_INLINE inline
#endif

// These enclose each public header. Indices are signed throughout, as Eigen's are, and Clang's -Wconversion
// would warn wherever one meets a standard container.
#ifdef __clang__
#define PARAXIS_BEGIN_HEADER \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wsign-conversion\"")
#define PARAXIS_END_HEADER _Pragma("clang diagnostic pop")
#else
#define PARAXIS_BEGIN_HEADER
#define PARAXIS_END_HEADER
#endif
