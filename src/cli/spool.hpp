#pragma once

#include <paraxis/io/table_reader.hpp>

namespace cli {

/// The same rows, but a whole pass leaves their numbers in a temporary file, and later passes read that.
/// It spares parsing text again and again. Without room for the file, every pass reads the source.
template <class T>
paraxis::row_source<T> spooled(paraxis::row_source<T> source);

}  // namespace cli
