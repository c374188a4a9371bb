// What holds in every model that a fit gives. A file without a checksum is held to it.

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstring>
#include <limits>
#include <numeric>
#include <set>
#include <span>
#include <vector>

#include "paraxis/core/random.hpp"
#include "paraxis/io/saved/record.hpp"
#include "paraxis/primitives/fft/signals.hpp"
#include "text.hpp"

namespace paraxis::detail {
namespace {

using wide = long double;  // Its range holds the product of any two doubles.

template <class Stored>
std::vector<double> values_as(std::string_view bytes) {
  std::vector<Stored> stored(bytes.size() / sizeof(Stored));
  if (!stored.empty()) std::memcpy(stored.data(), bytes.data(), bytes.size());
  return {stored.begin(), stored.end()};
}

/// v -> (v a - b) c - d, which is `gain()` times v's distance from `root()`.
struct saved_map {
  wide a, b, c, d;

  [[nodiscard]] wide gain() const { return a * c; }
  [[nodiscard]] wide root() const { return (b + d / c) / a; }
  /// Rounding in the root goes by its terms, which may cancel.
  [[nodiscard]] wide root_terms() const { return (std::abs(b) + std::abs(d / c)) / a; }
};

/// For a record whose shapes have been checked.
class invariants {
 public:
  explicit invariants(const model_record& record)
      : record_(record),
        is_single_(record.scalar == "float32" || record.scalar == "complex64"),
        parts_(record.scalar.starts_with("complex") ? 2 : 1) {}

  void check() const {
    const std::string& kind = record_.kind;
    if (kind == "pca") check_pca();
    if (kind == "kmeans") check_kmeans();
    if (kind == "batched_kmeans") check_batched_kmeans();
    if (kind.ends_with("_scaler")) check_scaler();
    if (kind == "svd") check_scaled_values();
    if (kind.ends_with("svd")) check_decompositions("singular_values", {"u", "v"});
    if (kind.ends_with("eigh")) check_decompositions("eigenvalues", {"eigenvectors"});
    if (kind == "random_projection") require_some("projection");
    if (kind == "mace" || kind == "cmace") {
      for (const char* name : {"weights", "filter", "mixtures", "factors"}) require_some(name);
    }
    if (kind == "cmace" && record_.warnings.empty()) require_some("images");  // A blank one has a warning.
    if (kind == "cmace" && record_.results.at("rank") != setting()) check_grey_table();
  }

 private:
  /// Empty if it is absent.
  [[nodiscard]] std::vector<double> tensor(const std::string& name) const {
    if (!record_.tensors.contains(name)) return {};
    const saved_tensor& saved = record_.tensors.at(name);
    if (saved.type == "I64") return values_as<index_t>(saved.bytes);
    return saved.type == "F32" ? values_as<float>(saved.bytes) : values_as<double>(saved.bytes);
  }

  [[nodiscard]] std::vector<saved_map> maps(const std::string& name) const {
    const std::vector<double> terms = tensor(name);
    std::vector<saved_map> all;
    for (std::size_t i = 0; i < terms.size(); i += 4)
      all.push_back({terms[i], terms[i + 1], terms[i + 2], terms[i + 3]});
    return all;
  }

  static double number(const setting_map& settings, const std::string& name) {
    const setting& value = settings.at(name);
    return std::holds_alternative<double>(value)    ? std::get<double>(value)
           : std::holds_alternative<index_t>(value) ? static_cast<double>(std::get<index_t>(value))
                                                    : static_cast<double>(std::get<std::uint64_t>(value));
  }

  [[nodiscard]] wide tolerance() const { return is_single_ ? 1e-5 : 1e-9; }

  /// `stored` is of the model's type, so it may have overflowed or underflowed.
  [[nodiscard]] bool agree(wide exact, wide stored, wide terms = 0) const {
    const wide least = is_single_ ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min();
    return std::isinf(stored) || std::abs(exact - stored) <= tolerance() * (std::abs(stored) + terms) + least;
  }

  static void expect(bool holds, const char* fault) {
    if (!holds) refuse("no fit could give it: ", fault);
  }

  void require_some(const std::string& name) const {
    const std::vector<double> values = tensor(name);
    if (!values.empty() && std::ranges::count(values, 0) == std::ssize(values))
      refuse("no fit could give it: the tensor \"", name, "\" is all zeros");
  }

  /// Tests each length, and the vectors' products with one mixture of them all, in time linear in their size.
  /// In a metric, `images` are the vectors times it.
  void require_orthonormal(const double* values, index_t count, index_t length, bool are_rows,
                           const double* images = nullptr) const {
    if (images == nullptr) images = values;
    using complex = std::complex<double>;
    const auto entry = [&](const double* of, index_t vector, index_t i) {
      const double* at = of + parts_ * (are_rows ? vector * length + i : i * count + vector);
      return complex(at[0], parts_ == 2 ? at[1] : 0);
    };
    std::vector<complex> mixture(length);
    for (index_t vector = 0; vector < count; ++vector) {
      const double share = signed_uniform(0, vector);
      for (index_t i = 0; i < length; ++i) mixture[i] += share * entry(images, vector, i);
    }
    const wide allowed = tolerance() * std::sqrt(static_cast<double>(count + length));
    for (index_t vector = 0; vector < count; ++vector) {
      double squares = 0;
      complex share;
      for (index_t i = 0; i < length; ++i) {
        squares += std::real(std::conj(entry(values, vector, i)) * entry(images, vector, i));
        share += std::conj(entry(values, vector, i)) * mixture[i];
      }
      expect(std::abs(squares - 1) <= allowed && std::abs(share - signed_uniform(0, vector)) <= 4 * allowed,
             "its vectors are not orthonormal");
    }
  }

  void require_centring(const saved_map& map, double mean, double scale) const {
    if (std::isinf(scale) || std::isinf(map.c)) return;
    // A term that underflowed stood for this much of a value.
    const wide lost = 4 * std::numeric_limits<double>::denorm_min() * wide{scale} / tolerance();
    expect(map.gain() > 0 && agree(1 / map.gain(), scale) && agree(map.root(), mean, map.root_terms() + lost),
           "its maps do not match its means and scales");
  }

  void check_pca() const {
    const std::vector<double> mean = tensor("mean");
    const std::vector<double> scale = tensor("scale");
    const std::vector<double> variances = tensor("variances");
    const std::vector<double> deviations = tensor("deviations");
    const std::vector<double> shares = tensor("variance_ratio");
    require_orthonormal(tensor("components").data(), std::ssize(variances), std::ssize(mean), true,
                        record_.tensors.contains("metric") ? tensor("factors").data() : nullptr);
    for (std::size_t axis = 0; axis < variances.size(); ++axis) {
      const wide deviation = deviations[axis];
      expect(deviation >= 0 && shares[axis] >= 0 && agree(deviation * deviation, variances[axis]) &&
                 (axis == 0 || deviation <= deviations[axis - 1] * (1 + tolerance())),
             "its variances are negative, out of order or not its deviations' squares");
    }
    expect(std::accumulate(shares.begin(), shares.end(), 0.0) < 1.001, "its shares add up to more than 1");

    const std::vector<saved_map> forward = maps("forward_maps");
    const std::vector<saved_map> inverse = maps("inverse_maps");
    for (std::size_t col = 0; col < mean.size(); ++col) {
      require_centring(forward[col], mean[col], scale[col]);
      const auto [a, b, c, d] = inverse[col];
      expect(agree(a, scale[col]) && agree(-b, mean[col]) && c == 1 && d == 0,
             "its maps do not match its means and scales");
    }
    if (record_.options.at("whiten") == setting(true)) check_whitening(deviations);
  }

  void check_whitening(const std::vector<double>& deviations) const {
    const std::vector<saved_map> forward = maps("whitening_maps");
    const std::vector<saved_map> inverse = maps("unwhitening_maps");
    for (std::size_t axis = 0; axis < deviations.size(); ++axis) {
      const wide deviation = inverse[axis].gain();
      const bool is_null = deviation == 0 && forward[axis].gain() == 0 && inverse[axis].a == 1;
      expect(is_null || std::isinf(deviation) ||
                 (agree(deviation, deviations[axis]) && agree(forward[axis].gain() * deviation, 1) &&
                  forward[axis].root() == 0 && inverse[axis].root() == 0),
             "its whitening does not match its deviations");
    }
  }

  void check_scaler() const {
    const std::vector<double> mean = tensor("mean");
    const std::vector<double> minimum = tensor("minimum");
    const std::vector<double> maximum = tensor("maximum");
    const std::vector<saved_map> forward = maps("forward_maps");
    const std::vector<saved_map> inverse = maps("inverse_maps");
    const bool standardises = record_.kind == "standard_scaler";
    const std::vector<double> scale = standardises ? tensor("scale") : std::vector<double>();
    for (std::size_t col = 0; col < mean.size(); ++col) {
      const saved_map& there = forward[col];
      const saved_map& back = inverse[col];
      expect(
          minimum[col] <= maximum[col] && agree(std::clamp(mean[col], minimum[col], maximum[col]), mean[col]),
          "a mean lies outside its column's range");
      if (std::isinf(there.c) || std::isinf(back.c)) continue;
      standardises ? require_centring(there, mean[col], scale[col])
                   : require_range(there, minimum[col], maximum[col]);
      expect(agree(there.gain() * back.gain(), 1) &&
                 agree(there.root(), -back.b * back.c - back.d, there.root_terms()),
             "its maps are not each other's inverses");
    }
  }

  void require_range(const saved_map& map, wide minimum, wide maximum) const {
    const auto as_stored = [&](const char* name) -> wide {
      const double value = number(record_.options, name);
      return is_single_ ? static_cast<float>(value) : value;
    };
    const wide gain = minimum < maximum ? (as_stored("high") - as_stored("low")) / (maximum - minimum) : 1;
    expect(agree(map.gain() / gain, 1) && agree(map.b / map.a, minimum) && agree(-map.d, as_stored("low")),
           "its maps do not match its columns' ranges");
  }

  void check_kmeans() const {
    const std::vector<double> sizes = tensor("sizes");
    expect(std::ranges::min(sizes) >= 1 && std::ranges::min(tensor("cluster_weights")) >= 0 &&
               tensor("inertia").front() >= 0,
           "a cluster is empty, or a weight or the inertia is negative");
    const std::vector<double> centroids = tensor("centroids");
    const bool is_spherical = record_.options.at("centroid") == setting(std::string("spherical"));
    // A cap can split the copies of one row among several clusters.
    const auto cap = record_.options.find("max_cluster_size");
    const bool is_capped = cap != record_.options.end() && cap->second != setting();
    std::set<std::vector<double>> seen;
    for (auto first = centroids.begin(); first != centroids.end(); first += record_.inputs) {
      expect(is_capped || seen.emplace(first, first + record_.inputs).second, "two centroids are the same");
      if (is_spherical) require_orthonormal(&*first, 1, record_.inputs, true);
    }
  }

  /// A fit that failed has an inertia of NaN, and any other has rows in its first cluster.
  void check_batched_kmeans() const {
    const std::vector<double> inertias = tensor("inertias");
    const std::vector<double> sizes = tensor("sizes");
    for (std::size_t fit = 0; fit < inertias.size(); ++fit) {
      const double first_size = sizes[fit * (sizes.size() / inertias.size())];
      expect(std::isnan(inertias[fit]) || (inertias[fit] >= 0 && first_size >= 1),
             "a cluster is empty, or an inertia is negative");
    }
  }

  /// The table holds each pixel's mixture at the grey levels. One random sum of the levels tests them all.
  void check_grey_table() const {
    const std::vector<double> table = tensor("table");
    const std::vector<double> mixtures = tensor("mixtures");
    const auto saved = [&](const std::string& name) { return number(record_.results, "grid_" + name); };
    const level_grid grid{saved("origin"),    saved("origin_place"),
                          saved("step"),      std::ssize(mixtures) / record_.inputs,
                          saved("sharpness"), saved("reach")};
    std::vector<double> shares(grey_levels);
    std::vector<double> bumps(grid.count);
    for (index_t grey = 0; grey < grey_levels; ++grey) {
      shares[grey] = 1 + unit_uniform(0, grey);
      for (index_t level = 0; level < grid.count; ++level)
        bumps[level] += shares[grey] * grid.bump(level, static_cast<double>(grey));
    }
    const double allowed =
        1e-6 * std::abs(std::ranges::max(mixtures, {}, [](double x) { return std::abs(x); }));
    for (index_t pixel = 0; pixel < record_.inputs; ++pixel) {
      const double tabled =
          std::inner_product(shares.begin(), shares.end(), &table[pixel * grey_levels], 0.0);
      const double mixed = std::inner_product(bumps.begin(), bumps.end(), &mixtures[pixel * grid.count], 0.0);
      expect(!(std::abs(tabled - mixed) > allowed), "its table does not match its mixtures");
    }
  }

  void check_scaled_values() const {
    const std::vector<double> values = tensor("singular_values");
    const std::vector<double> scaled = tensor("scaled_values");
    const auto exponent = static_cast<int>(number(record_.results, "exponent"));
    for (std::size_t i = 0; i < values.size(); ++i)
      expect(agree(std::ldexp(wide{scaled[i]}, exponent), values[i]),
             "its two lists of singular values differ");
  }

  /// Of one matrix, or of a batch, in which a failed one is all NaN.
  void check_decompositions(const std::string& name, std::initializer_list<const char*> sides) const {
    const std::vector<double> values = tensor(name);
    if (values.empty()) return;
    const tensor_shape& shape = record_.tensors.at(name).shape;
    const index_t each = shape.back();
    const index_t count = std::ssize(values) / each;
    const auto has_failed = [&](index_t matrix) { return std::isnan(values[matrix * each]); };
    for (index_t matrix = 0; matrix < count; ++matrix) {
      const std::span own = std::span(values).subspan(matrix * each, each);
      expect(has_failed(matrix) || std::ranges::is_sorted(own, std::greater()),
             "its values are out of order");
    }
    for (const char* side : sides) {
      if (!keeps_vectors()) return;
      const std::vector<double> vectors = tensor(side);
      const index_t* sizes = &record_.tensors.at(side).shape[shape.size() - 1];
      for (index_t matrix = 0; matrix < count; ++matrix) {
        if (!has_failed(matrix))
          require_orthonormal(vectors.data() + matrix * sizes[0] * sizes[1] * parts_, sizes[1], sizes[0],
                              false);
      }
    }
  }

  /// A tensor that the model does not use has not been checked.
  [[nodiscard]] bool keeps_vectors() const {
    const setting& choice =
        record_.kind == "svd" ? record_.results.at("has_vectors") : record_.options.at("vectors");
    return choice != setting(false) && choice != setting(std::string("none"));
  }

  const model_record& record_;
  bool is_single_;
  index_t parts_;
};

}  // namespace

void model_record::require_plausible() const {
  invariants(*this).check();
  if (!kind.ends_with("_bank")) return;
  for (const model_record& member : members) invariants(member).check();
}

}  // namespace paraxis::detail
