#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "paraxis/data/eigen.hpp"
#include "robustness/jobs.hpp"

namespace paraxis::test::robustness {

template <class Derived>
void append(answers& all, const Eigen::DenseBase<Derived>& part) {
  const auto& values = part.derived();
  all.insert(all.end(), values.data(), values.data() + values.size());
}

template <class T>
void append(answers& all, const std::vector<T>& part) {
  all.insert(all.end(), part.begin(), part.end());
}

inline void append(answers& all, double part) {
  all.push_back(part);
}

template <class... Parts>
answers flat(const Parts&... parts) {
  answers all;
  (append(all, parts), ...);
  return all;
}

/// Turns facades into jobs. Their inputs arrive as column-major views, of the host or of the back end.
template <class Backend>
struct job_list {
  using input = decltype(job::input);

  template <class Model, class Options, class Fit, class Ask>
  void add_model(std::string name, input x, const Backend& on, Options options, Fit fit, Ask ask) {
    const auto unfitted = [=, place = place](const progress_callback& progress) {
      Options watched = options;
      watched.progress = progress;
      const auto model = std::make_shared<Model>(watched, on);
      return any_model{
          [=](const matrix& values) { viewing(on, place, values, [&](auto view) { fit(*model, view); }); },
          [=](const matrix& probes) {
            return viewing(on, place, probes, [&](auto view) { return ask(std::as_const(*model), view); });
          }};
    };
    jobs.push_back({std::move(name), std::move(x), unfitted});
  }

  /// A free function's "model" is its last result.
  template <class Call>
  void add_function(std::string name, input x, Call call) {
    const auto unfitted = [call, on = backend, place = place](const progress_callback& progress) {
      const auto last = std::make_shared<answers>();
      return any_model{[=](const matrix& values) {
                         *last = viewing(on, place, values, [&](auto view) { return call(view, progress); });
                       },
                       [last](const matrix& /*probes*/) { return *last; }};
    };
    jobs.push_back({std::move(name), std::move(x), unfitted});
  }

  template <class Use>
  static auto viewing(const Backend& on, [[maybe_unused]] input_place place, const matrix& x, Use use) {
    const auto on_host = host_view(x.data(), x.rows(), x.cols(), column_major);
    if constexpr (detail::executor_of<Backend>::on_device) {
      if (place == input_place::resident) {
        const auto k = detail::backend_traits<Backend>::executor(on);
        const auto copy = k.template allocate<double>(x.rows(), x.cols(), column_major);
        k.copy(detail::ref_of(on_host), copy.ref());
        k.finish();
        return use(device_view(copy.cref().data, x.rows(), x.cols(), column_major));
      }
    }
    return use(on_host);
  }

  Backend backend;
  input_place place;
  std::vector<job> jobs{};
};

}  // namespace paraxis::test::robustness
