// Correlations of real signals, by FFT, whose jobs signals.hpp defines; and FFTs of any length.
// kernels.hpp declares them for each executor.

/// For calls of `filter_signals` on up to `signals` rows, and up to `lags` columns of results.
filter_spectra transform_filters(const executor& /*on*/, const matrix_ref<const double>& filters,
                                 index_t signals, index_t signal_length, index_t lags);

void filter_signals(const executor& /*on*/, const filter_spectra& filters, const filtering& job);

void sum_correlations(const executor& /*on*/, const summed_correlation& job, const stage& stage);

void run_fourier_pass(const executor& /*on*/, const fourier_pass& pass);
