// Selection by rank. A row may take several places in the order, or none, and is finite if it takes any.
// kernels.hpp declares them for each executor.

/// Column by column, the values at the wanted ranks.
template <class T>
std::vector<double> order_statistics(const executor&, const matrix_ref<const T>& x, const rank_query& query,
                                     const stage& stage);

/// One pass of radix selection: adds the rows' places to the counts of their digits `shift` bits up.
template <class T>
void count_digits(const executor&, const matrix_ref<const T>& x, const index_t* places,
                  const std::vector<digit_search>& searches, int shift, std::vector<digit_count>& counts);
