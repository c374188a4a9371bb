#include "summary_labels.hpp"

#include <array>
#include <cstdint>

namespace paraxis::detail {
namespace {

/// Words in any letter case. Most of millions of names are ruled out by their first letter and length.
template <std::size_t Count>
class word_list {
 public:
  constexpr word_list(const std::array<std::string_view, Count>& words) : words_(words) {
    for (const std::string_view word : words) lengths_by_initial_[initial_of(word)] |= length_bit(word);
  }

  [[nodiscard]] bool has(std::string_view label) const {
    if (label.ends_with(':') || label.ends_with('.')) label.remove_suffix(1);
    return !label.empty() && (lengths_by_initial_[initial_of(label)] & length_bit(label)) != 0 &&
           is_one_of(label, words_);
  }

 private:
  /// The same for both cases of a letter.
  static constexpr std::size_t initial_of(std::string_view word) {
    return static_cast<unsigned char>(word.front()) % 32U;
  }
  static constexpr std::uint32_t length_bit(std::string_view word) { return 1U << word.size() % 32U; }

  std::array<std::string_view, Count> words_;
  std::array<std::uint32_t, 32> lengths_by_initial_{};
};

// clang-format off
constexpr word_list<24> summary_words{{
    "total", "totals", "subtotal", "grand total", "sum", "mean", "average",
    "stdev", "stddev", "std dev", "std. dev", "st. dev", "standard deviation",
    "totaux", "somme", "moyenne", "summe", "gesamt", "mittelwert", "durchschnitt",
    "totale", "totaal", "gemiddelde", "promedio"}};
// clang-format on

/// One of these is enough in the last row. The rest need company.
constexpr word_list<2> likely_words{{"median", "avg"}};
constexpr word_list<16> possible_words{{"min", "max", "minimum", "maximum", "range", "count", "n", "sd",
                                        "std", "sem", "variance", "var", "iqr", "25%", "50%", "75%"}};

}  // namespace

bool is_summary_label(std::string_view label) {
  return summary_words.has(label);
}

bool could_name_statistic(std::string_view label) {
  return summary_words.has(label) || likely_words.has(label) || possible_words.has(label);
}

void closing_statistics::pass(const string_list& labels) {
  run_ = run_at_end(labels);
  for (std::size_t row = 0; row < labels.size(); ++row) {
    if (could_name_statistic(labels[row]) && !seen_.contains(labels[row])) seen_.emplace(labels[row]);
  }
}

index_t closing_statistics::count(const string_list& labels) const {
  const index_t run = run_at_end(labels);
  const bool is_enough = run > 1 || (labels.size() > 0 && likely_words.has(labels[labels.size() - 1]));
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
