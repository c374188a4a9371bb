#include <cmath>
#include <memory>
#include <stdexcept>

#include "families.hpp"
#include "vectors/fits.hpp"
#include "vectors/nearest.hpp"
#include "words.hpp"

namespace paraxis::bench::vectors_family {
namespace {

/// The judge searches in float, so it may take the farther of two centroids that nearly tie.
constexpr double judge_slack = 1e-5;
/// Exact steps promise no better minimum than a peer's, whose rounding or start leads it elsewhere.
constexpr double steps_slack = 0.01;

void add_fit_of_peer(outcome& result, const row& job, const our_fits& ours, double inertia,
                     const python_side& python) {
  try {
    result.add_peer([&] {
      const peer_fit peer = python.time_fit(job, ours.start);
      result.inertia_ratio = inertia / peer.inertia;
      if (!peer.note.empty()) result.notes.push_back(peer.note);
      return peer.run;
    });
  } catch (const std::runtime_error& failure) {
    result.notes.push_back(concat(job.peer, " failed: ", failure.what()));  // Our time still stands.
  }
}

outcome measure_fits(const row& job, const table& data, const python_side& python) {
  const our_fits ours = run_fits(job, data);
  // This searches for every row, where the check of the labels took a sample.
  const double inertia = python.inertia_of(job, ours.centroids);
  if (!(std::abs(ours.inertias.sum() / inertia - 1) <= judge_slack)) {
    throw std::runtime_error(concat("wrong answer: our inertia is ", fixed(ours.inertias.sum() / inertia, 6),
                                    " of our centroids'"));
  }

  outcome result{.seconds = ours.seconds,
                 .error = ours.error,
                 .peak_bytes = ours.peak_bytes,
                 .notes = {concat("we took ", fixed(ours.steps, job.fits() > 1 ? 1 : 0),
                                  " steps, to an inertia of ", scientific(inertia, 4))}};
  add_fit_of_peer(result, job, ours, inertia, python);
  if (job.target_ratio) {
    result.conditions.push_back(job.steps == 0
                                    ? at_most("no more inertia", result.inertia_ratio, 1)
                                    : at_most("inertia within 1%", result.inertia_ratio, 1 + steps_slack));
  }
  return result;
}

outcome measure_row(const row& job, python_side& python) {
  const table& data = python.table_of(job.data);
  outcome result = job.queries > 0 ? measure_nearest(job, data, python) : measure_fits(job, data, python);
  result.target_ratio = job.target_ratio;
  if (!python.remark().empty()) result.notes.push_back(python.remark());
  return result;
}

}  // namespace

std::vector<runnable_row> runnable_rows(const run_setup& setup) {
  const auto python = std::make_shared<python_side>(setup.python);
  std::vector<runnable_row> rows;
  for (const row& job : all_rows(setup.is_quick))
    rows.push_back({job.name(), job.data.where, false, [job, python] { return measure_row(job, *python); }});
  return rows;
}

}  // namespace paraxis::bench::vectors_family
