#pragma once

#include <exception>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>

#include "paraxis/core/error.hpp"

namespace paraxis::detail {

/// An exception as a value, so that it can be rethrown on another MPI rank, or with another row number.
struct fault {
  enum class type {
    none,
    non_finite_value,
    invalid_entry,
    too_few_distinct_rows,
    conflicting_images,
    invalid_input,
    not_fitted,
    not_converged,
    cancelled,
    backend_error,
    out_of_memory,
    bad_alloc,
    other,
  };

  type kind = type::none;
  std::string text{};
  index_t row = 0;
  index_t column = 0;
  double bytes = 0;

  static auto fields(auto& self) { return std::tie(self.kind, self.text, self.row, self.column, self.bytes); }
  bool operator==(const fault&) const = default;
  explicit operator bool() const { return kind != type::none; }

  /// Captures the exception that is being handled.
  static fault current() {
    try {
      throw;
    } catch (const non_finite_value& caught) {
      return {type::non_finite_value, caught.what(), caught.row(), caught.column()};
    } catch (const invalid_entry& caught) {
      return {type::invalid_entry, caught.what(), caught.row(), caught.column()};
    } catch (const too_few_distinct_rows& caught) {
      return {type::too_few_distinct_rows, caught.what()};
    } catch (const conflicting_images& caught) {
      return {type::conflicting_images, caught.what(), caught.image(), caught.other().value_or(-1)};
    } catch (const invalid_input& caught) {
      return {type::invalid_input, caught.what()};
    } catch (const not_fitted& caught) {
      return {type::not_fitted, caught.what()};
    } catch (const not_converged& caught) {
      return {type::not_converged, caught.what()};
    } catch (const cancelled& caught) {
      return {type::cancelled, caught.what()};
    } catch (const backend_error& caught) {
      return {type::backend_error, caught.what()};
    } catch (const out_of_memory& caught) {
      return {.kind = type::out_of_memory, .text = caught.what(), .bytes = caught.bytes_needed()};
    } catch (const std::bad_alloc&) {
      return {type::bad_alloc};
    } catch (const std::exception& caught) {
      return {type::other, caught.what()};
    } catch (...) {
      return {type::other, "another rank threw something that is no std::exception"};
    }
  }

  /// The same fault, with its row number offset by `rows`.
  [[nodiscard]] fault below(index_t rows) const {
    fault moved = *this;
    moved.row += rows;
    const std::string place = concat("row ", row);
    if (const auto at = text.find(place); at != std::string::npos)
      moved.text.replace(at, place.size(), concat("row ", moved.row));
    return moved;
  }

  [[noreturn]] void raise() const {
    switch (kind) {
      case type::non_finite_value:
        raise_as(non_finite_value(row, column));
      case type::invalid_entry:
        raise_as(invalid_entry(row, column, text));
      case type::too_few_distinct_rows:
        raise_as(too_few_distinct_rows(0, 0));
      case type::conflicting_images:
        raise_as(conflicting_images(row, column >= 0 ? std::optional(column) : std::nullopt));
      case type::invalid_input:
        throw invalid_input(text);
      case type::not_fitted:
        throw not_fitted(text);
      case type::not_converged:
        throw not_converged(text);
      case type::cancelled:
        throw cancelled();
      case type::backend_error:
        throw backend_error(text);
      case type::out_of_memory:
        raise_as(out_of_memory(bytes, ""));
      case type::bad_alloc:
        throw std::bad_alloc();
      default:
        throw error(text);
    }
  }

 private:
  /// Restores the saved message, for types whose constructors compose their own.
  template <class Error>
  [[noreturn]] void raise_as(Error reworded) const {
    static_cast<std::runtime_error&>(reworded) = std::runtime_error(text);
    throw Error(reworded);
  }
};

}  // namespace paraxis::detail
