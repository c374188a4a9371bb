#pragma once

#include <paraxis/stats.hpp>

#include "backend.hpp"
#include "table_stream.hpp"

// The only code that instantiates `describe` and `find_outliers`, which are slow to compile. The weights are
// the dataset's.
namespace cli {

paraxis::column_statistics describe(const dataset& data, paraxis::describe_options options,
                                    const backend_settings& backend);

paraxis::column_statistics describe(table_stream& stream, paraxis::describe_options options,
                                    const backend_settings& backend);

paraxis::outlier_list find_outliers(const dataset& data, paraxis::outlier_options options,
                                    const backend_settings& backend);

/// 1, unless the rows weigh too little for that.
double usual_ddof(const dataset& data);

/// Whether the correlations, of which a report shows a corner, are cheap.
inline bool suits_report(const dataset& data) {
  return data.part.variables() <= 1000;
}

}  // namespace cli
