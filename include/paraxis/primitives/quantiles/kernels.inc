// Selection by rank. Row i counts `places[i]` times in the order, and may be non-finite only if that is 0.
// kernels.hpp declares them for each executor.

/// Column by column, the values at the wanted ranks.
template <class T>
std::vector<double> order_statistics(const executor& /*on*/, const matrix_ref<const T>& x,
                                     const rank_query& query, const stage& stage);

/// One pass of radix select: adds to `counts` the weighted histograms of the digit at bit `shift`.
template <class T>
void count_digits(const executor& /*on*/, const matrix_ref<const T>& x, const index_t* places,
                  const std::vector<digit_search>& searches, int shift, std::vector<digit_count>& counts);
