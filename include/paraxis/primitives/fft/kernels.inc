// Correlations of real signals, by FFT. signals.hpp defines the two jobs.
// kernels.hpp declares them for each executor.

void filter_signals(const executor& /*on*/, const filtering& job);

void sum_correlations(const executor& /*on*/, const summed_correlation& job, const stage& stage);
