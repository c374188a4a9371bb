#pragma once

#include <concepts>
#include <utility>
#include <vector>

#include "paraxis/backend/common/team.hpp"
#include "paraxis/core/buffer.hpp"
#include "paraxis/core/matrix_ref.hpp"

namespace paraxis::detail {

/// The executor of a type that is not a back end, so that a facade's static_assert is the only error.
struct no_executor {
  static constexpr bool on_device = false;
};

/// Each back end specialises this with `static auto executor(const Backend&)`. An executor serves one call.
template <class Backend>
struct backend_traits {
  static no_executor executor(const Backend&);
};

template <class Backend>
using executor_of = decltype(backend_traits<Backend>::executor(std::declval<const Backend&>()));

template <class Backend>
concept any_backend = !std::same_as<executor_of<Backend>, no_executor>;

/// A back end that adds other MPI ranks to its `local()` one.
template <class Backend>
concept spans_ranks = requires(const Backend& backend) {
  backend_traits<Backend>::ranks(backend);
};

/// For a call that cannot be distributed. It does not compile for an MPI back end.
template <class Backend>
executor_of<Backend> executor_for(const Backend& backend) {
  return backend_traits<Backend>::executor(backend);
}

/// This rank's executor, for a call that handles the other ranks itself.
template <class Backend>
executor_of<Backend> local_executor(const Backend& backend) {
  if constexpr (spans_ranks<Backend>) {
    return local_executor(backend.local());
  } else {
    return executor_for(backend);
  }
}

/// What an executor adds if its memory is not the host's.
template <class K>
concept device_executor = requires(const K& k, double bytes) {
  { k.allocate_lasting(bytes) } -> std::same_as<allocation>;  // It may outlive the call.
  { k.spare_bytes() } -> std::same_as<double>;
  {
    k.on_upload_stream()
    } -> std::same_as<K>;  // On a second stream, for copies that overlap this one's kernels.
};

/// All that a back end supplies: it allocates, copies, launches and waits. Kernels are functions that take
/// one. "Resident" memory is the executor's own: the host's for a CPU, the device's for a GPU.
template <class K>
concept any_executor = std::copy_constructible<K> &&
    (!K::on_device || device_executor<K>)&&requires(const K& k, index_t size, matrix_ref<const double> from,
                                                    matrix_ref<double> to, noop_task task) {
  { k.template allocate<double>(size, size, row_major) } -> std::same_as<buffer<double>>;
  k.copy(from, to);        // Between any memories and storage orders that it can reach.
  k.require_placed(from);  // Throws unless the matrix lies in the memory that it claims to.
  k.for_entries(size, size, task);
  k.for_items(size, task);
  k.for_items_then(size, task, task);  // Then runs the second task on a single item.
  k.finish();                          // Waits for everything that has been launched.
};

/// Fills a packed resident buffer with a few host values.
template <class T, any_executor K>
void upload_into(const K& k, const std::vector<T>& values, const buffer<T>& resident) {
  static_assert(sizeof(T) % sizeof(double) == 0, "values travel as doubles");
  const auto words = static_cast<index_t>(values.size() * sizeof(T) / sizeof(double));
  k.copy(packed_ref(reinterpret_cast<const double*>(values.data()), 1, words),
         packed_ref(reinterpret_cast<double*>(resident.data()), 1, words, row_major, K::on_device));
}

/// A resident copy of them.
template <class T, any_executor K>
buffer<T> upload(const K& k, const std::vector<T>& values) {
  buffer<T> resident = k.template allocate<T>(1, std::ssize(values));
  upload_into(k, values, resident);
  return resident;
}

/// A host copy of a resident matrix, row by row.
template <any_executor K>
std::vector<double> download(const K& k, matrix_ref<const double> resident) {
  std::vector<double> values(resident.rows * resident.cols);
  k.copy(resident, packed_ref(values.data(), resident.rows, resident.cols));
  return values;
}

/// A host copy of resident values of any trivially copyable type, which fill whole doubles.
template <class T, any_executor K>
std::vector<T> fetch(const K& k, const T* resident, index_t count) {
  const index_t words = count * static_cast<index_t>(sizeof(T)) / static_cast<index_t>(sizeof(double));
  std::vector<T> values(count);
  k.copy(packed_ref(reinterpret_cast<const double*>(resident), 1, words, row_major, K::on_device),
         packed_ref(reinterpret_cast<double*>(values.data()), 1, words));
  return values;
}

/// The same for a packed buffer.
template <class T, any_executor K>
std::vector<T> fetch(const K& k, const buffer<T>& resident) {
  return fetch(k, resident.data(), resident.rows() * resident.cols());
}

/// `k.copy` extended to complex matrices, which are copied as real ones.
template <class T, any_executor K>
void copy_matrix(const K& k, const matrix_ref<const T>& from, const matrix_ref<T>& to) {
  if constexpr (!is_complex<T>) {
    k.copy(from, to);
  } else if (from.row_stride == 1 && to.row_stride == 1) {
    k.copy(interleaved_parts(from), interleaved_parts(to));
  } else if (from.col_stride == 1 && to.col_stride == 1) {
    k.copy(interleaved_parts(from.transposed()), interleaved_parts(to.transposed()));
  } else {
    for (const int part : {0, 1}) k.copy(one_part(from, part), one_part(to, part));
  }
}

/// A host copy of a matrix of any scalars, row by row.
template <class T, any_executor K>
std::vector<T> on_host(const K& k, const matrix_ref<const T>& matrix) {
  std::vector<T> values(matrix.rows * matrix.cols);
  copy_matrix(k, matrix, packed_ref(values.data(), matrix.rows, matrix.cols));
  return values;
}

/// The reverse of `on_host`.
template <class T, any_executor K>
void assign(const K& k, const std::vector<T>& values, const matrix_ref<T>& matrix) {
  copy_matrix(k, packed_ref(values.data(), matrix.rows, matrix.cols), matrix);
}

template <class T, any_executor K>
buffer<T> resident_copy(const K& k, matrix_ref<const T> from) {
  buffer<T> copy =
      k.template allocate<T>(from.rows, from.cols, from.is_row_major() ? row_major : column_major);
  copy_matrix(k, from, copy.ref());
  return copy;
}

/// A row-major buffer that may outlive the call that made it.
template <class T, any_executor K>
buffer<T> lasting_buffer(const K& k, index_t rows, index_t cols) {
  if constexpr (K::on_device) {
    return {k.allocate_lasting(bytes_of<T>(rows, cols)), rows, cols, row_major, true};
  } else {
    return k.template allocate<T>(rows, cols);
  }
}

/// A matrix in the back end's memory: the caller's own where it already lies there, else a copy.
template <class T>
class resident {
 public:
  template <any_executor K>
  resident(const K& k, matrix_ref<const T> from) : ref_(from) {
    if (from.on_device == K::on_device) return;
    copy_ = resident_copy(k, from);
    ref_ = copy_.cref();
  }

  [[nodiscard]] matrix_ref<const T> ref() const { return ref_; }

 private:
  buffer<T> copy_;
  matrix_ref<const T> ref_;
};

}  // namespace paraxis::detail
