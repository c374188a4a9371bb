#pragma once

#include <concepts>
#include <cstdint>
#include <utility>
#include <vector>

#include "paraxis/core/buffer.hpp"
#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/primitives/blas/operand.hpp"

namespace paraxis::detail {

/// The kernels of what is no back end. They meet no concept, so a facade refuses them in its own words.
struct no_kernels {
  static constexpr bool on_device = false;
};

/// Each back end specialises this with `static auto kernels(const Backend&)`. The object that it returns
/// serves one call, and meets the concepts of the primitives that the call uses.
template <class Backend>
struct backend_traits {
  static no_kernels kernels(const Backend&);
};

template <class Backend>
using kernels_of = decltype(backend_traits<Backend>::kernels(std::declval<const Backend&>()));

template <class Backend>
concept any_backend = !std::same_as<kernels_of<Backend>, no_kernels>;

/// A back end that adds other processes to its `local()` one.
template <class Backend>
concept spans_ranks = requires(const Backend& backend) {
  backend_traits<Backend>::ranks(backend);
};

/// For the calls that know of other ranks. Any other call refuses to compile for such a back end.
template <class Backend>
kernels_of<Backend> local_kernels(const Backend& backend) {
  if constexpr (spans_ranks<Backend>) {
    return local_kernels(backend.local());
  } else {
    return backend_traits<Backend>::kernels(backend);
  }
}

/// Between any spaces and storage orders that the back end can reach.
template <class K, class T>
concept copy_kernel = requires(const K& k, matrix_ref<const T> from, matrix_ref<T> to) {
  k.copy(from, to);
};

/// What a back end adds if its memory is not the host's.
template <class K>
concept device_kernels = requires(const K& k, double bytes) {
  { k.allocate_lasting(bytes) } -> std::same_as<allocation>;  // It may outlive the call.
  { k.spare_bytes() } -> std::same_as<double>;
  { k.beside() } -> std::same_as<K>;  // For another thread, whose copies overlap this one's work.
};

/// "Resident" memory is the back end's own: the host's for a CPU, the device's for a GPU.
template <class K>
concept memory_kernels = std::copy_constructible<K> && copy_kernel<K, double> && copy_kernel<K, float> &&
    copy_kernel<K, int> && copy_kernel<K, std::uint8_t> &&
    requires(const K& k, index_t size, matrix_ref<const double> from) {
  { K::on_device } -> std::convertible_to<bool>;
  { k.template allocate<double>(size, size, row_major) } -> std::same_as<buffer<double>>;
  k.template allocate<double>(size, size);  // By rows.
  requires !K::on_device || device_kernels<K>;
  k.require_placed(from);  // Throws unless it lies in the memory that it claims to.
  k.finish();              // Waits for everything asked so far.
};

/// A resident copy of a few host values.
template <class T, memory_kernels K>
buffer<T> upload(const K& k, const std::vector<T>& values) {
  static_assert(sizeof(T) % sizeof(double) == 0, "values travel as doubles");
  const auto words = static_cast<index_t>(values.size() * sizeof(T) / sizeof(double));
  buffer<T> resident = k.template allocate<T>(1, std::ssize(values));
  k.copy(packed_ref(reinterpret_cast<const double*>(values.data()), 1, words),
         packed_ref(reinterpret_cast<double*>(resident.data()), 1, words, row_major, K::on_device));
  return resident;
}

/// A host copy of a resident matrix, row by row.
template <memory_kernels K>
std::vector<double> download(const K& k, matrix_ref<const double> resident) {
  std::vector<double> values(resident.rows * resident.cols);
  k.copy(resident, packed_ref(values.data(), resident.rows, resident.cols));
  return values;
}

/// A host copy of a packed resident buffer of any plain values.
template <class T, memory_kernels K>
std::vector<T> fetch(const K& k, const buffer<T>& resident) {
  const index_t count = resident.rows() * resident.cols();
  const index_t words = count * static_cast<index_t>(sizeof(T)) / static_cast<index_t>(sizeof(double));
  std::vector<T> values(count);
  k.copy(packed_ref(reinterpret_cast<const double*>(resident.data()), 1, words, row_major, K::on_device),
         packed_ref(reinterpret_cast<double*>(values.data()), 1, words));
  return values;
}

/// `k.copy` for complex matrices too, which travel as real ones.
template <class T, memory_kernels K>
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
template <class T, memory_kernels K>
std::vector<T> on_host(const K& k, const matrix_ref<const T>& matrix) {
  std::vector<T> values(matrix.rows * matrix.cols);
  copy_matrix(k, matrix, packed_ref(values.data(), matrix.rows, matrix.cols));
  return values;
}

/// The reverse.
template <class T, memory_kernels K>
void assign(const K& k, const std::vector<T>& values, const matrix_ref<T>& matrix) {
  copy_matrix(k, packed_ref(values.data(), matrix.rows, matrix.cols), matrix);
}

template <class T, memory_kernels K>
buffer<T> resident_copy(const K& k, matrix_ref<const T> from) {
  buffer<T> copy =
      k.template allocate<T>(from.rows, from.cols, from.is_row_major() ? row_major : column_major);
  copy_matrix(k, from, copy.ref());
  return copy;
}

/// A matrix in the back end's memory: the caller's own where it already lies there, else a copy.
template <class T>
class resident {
 public:
  template <memory_kernels K>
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
