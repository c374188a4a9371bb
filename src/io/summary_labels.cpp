#include "summary_labels.hpp"

#include <array>
#include <span>

namespace paraxis::detail {
namespace {

constexpr auto summary_words = std::to_array<std::string_view>({"total",
                                                                "totals",
                                                                "subtotal",
                                                                "grand total",
                                                                "sum",
                                                                "mean",
                                                                "average",
                                                                "stdev",
                                                                "stddev",
                                                                "std dev",
                                                                "std. dev",
                                                                "st. dev",
                                                                "standard deviation",
                                                                "totaux",
                                                                "somme",
                                                                "moyenne",
                                                                "summe",
                                                                "gesamt",
                                                                "mittelwert",
                                                                "durchschnitt",
                                                                "totale",
                                                                "totaal",
                                                                "gemiddelde",
                                                                "promedio"});

/// One of these is enough in the last row. The rest need company.
constexpr auto likely_words = std::to_array<std::string_view>({"median", "avg"});
constexpr auto possible_words =
    std::to_array<std::string_view>({"min", "max", "minimum", "maximum", "range", "count", "n", "sd", "std",
                                     "sem", "variance", "var", "iqr", "25%", "50%", "75%"});

bool is_label_among(std::string_view label, std::span<const std::string_view> words) {
  if (label.empty() || is_digit(label.back())) return false;  // Most of millions of names.
  if (label.ends_with(':') || label.ends_with('.')) label.remove_suffix(1);
  return is_one_of(label, words);
}

}  // namespace

bool is_summary_label(std::string_view label) {
  return is_label_among(label, summary_words);
}

bool could_name_statistic(std::string_view label) {
  return is_summary_label(label) || is_label_among(label, likely_words) ||
         is_label_among(label, possible_words);
}

void closing_statistics::pass(const string_list& labels) {
  run_ = run_at_end(labels);
  for (std::size_t row = 0; row < labels.size(); ++row) {
    if (could_name_statistic(labels[row]) && !seen_.contains(labels[row])) seen_.emplace(labels[row]);
  }
}

index_t closing_statistics::count(const string_list& labels) const {
  const index_t run = run_at_end(labels);
  const bool is_enough =
      run > 1 || (labels.size() > 0 && is_label_among(labels[labels.size() - 1], likely_words));
  return is_enough ? run : 0;
}

index_t closing_statistics::run_at_end(const string_list& labels) const {
  const auto is_new_statistic = [&](std::size_t row) {
    if (!could_name_statistic(labels[row]) || seen_.contains(labels[row])) return false;
    for (std::size_t above = 0; above < row; ++above) {
      if (labels[above] == labels[row]) return false;
    }
    return true;
  };
  std::size_t start = labels.size();
  while (start > 0 && is_new_statistic(start - 1)) --start;
  return static_cast<index_t>(labels.size() - start) + (start == 0 ? run_ : 0);
}

}  // namespace paraxis::detail
