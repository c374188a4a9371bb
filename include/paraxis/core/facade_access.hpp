#pragma once

#include <memory>
#include <type_traits>
#include <utility>

namespace paraxis::detail {

/// Every facade's friend, through which a model is saved and restored.
struct facade_access {
  /// For a result whose constructor takes internal types.
  template <class Result, class... Parts>
  static Result make(Parts&&... parts) {
    return Result(std::forward<Parts>(parts)...);
  }

  /// Throws `not_fitted` if there is no model.
  template <class Facade>
  static const auto& model(const Facade& facade) {
    return facade.model();
  }

  template <class Facade, class Model>
  static void set_model(Facade& facade, Model model) {
    facade.model_ = std::make_shared<const Model>(std::move(model));
  }

  /// A pca's `partial_fit` state, which may be null.
  template <class Facade>
  static auto& partial(Facade& facade) {
    return facade.partial_;
  }
};

template <class Facade>
using model_of = std::remove_cvref_t<decltype(facade_access::model(std::declval<const Facade&>()))>;

template <class Facade>
using backend_of = std::remove_cvref_t<decltype(std::declval<const Facade&>().backend())>;

/// How this type is saved. Each family's saved_layout.hpp specialises it.
template <class Saved>
struct saved_layout;

}  // namespace paraxis::detail
