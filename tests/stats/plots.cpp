#include <string>
#include <vector>

#include "paraxis/plot/boxes.hpp"
#include "paraxis/plot/curves.hpp"
#include "paraxis/plot/planes.hpp"
#include "paraxis/plot/residuals.hpp"
#include "paraxis/stats/describe.hpp"
#include "paraxis/stats/interpret.hpp"
#include "support/rig.hpp"

// What a library's user can ask of a plot. tests/cli/test_plots.py measures the drawings themselves.
namespace paraxis::test {
namespace {

using names = std::vector<std::string>;

const names rows{"ann", "bob", "cy", "dee", "eve"};
const names variables{"mass", "age", "noise"};

/// Orthogonal, centred columns of falling length, so each is an axis.
matrix people() {
  return matrix{{-20, 10, -1}, {-10, -5, 2}, {0, -10, 0}, {10, -5, -2}, {20, 10, 1}};
}

pca_interpretation axes_of_people() {
  return interpret(pca<double, cpu_backend>({}, openmp_cpu()).fit(people()), people(),
                   {.names = {.rows = rows, .variables = variables}});
}

names drawn(const std::string& svg, names candidates) {
  std::erase_if(candidates, [&](const std::string& name) {
    return svg.find('>' + name + "</text>") == std::string::npos;
  });
  return candidates;
}

TEST_CASE("rows are hidden from a plane by name, position, range and rank", "[plots]") {
  const pca_interpretation axes = axes_of_people();
  const auto left_by = [&](const plot::hiding& hidden) {
    return drawn(plot::principal_plane(axes, {.hidden_rows = hidden}), rows);
  };
  CHECK(left_by({}) == rows);
  CHECK(left_by({.points = {"bob", 4}}) == names{"ann", "cy", "dee"});
  CHECK(left_by({.ranges = {{people().col(0), {-10, 5}}}}) == names{"ann", "dee", "eve"});
  CHECK(left_by({.top = 3}) == names{"ann", "cy", "eve"});
  CHECK(left_by({.points = {"cy"}, .top = 2}) == names{"ann", "eve"});
}

TEST_CASE("the best-represented variables depend on the pair of axes", "[plots]") {
  const pca_interpretation axes = axes_of_people();
  const auto best_on = [&](std::array<index_t, 2> pair) {
    return drawn(plot::correlation_circle(axes, {.axes = pair, .hidden_variables = {.top = 2}}), variables);
  };
  CHECK(best_on({0, 1}) == names{"mass", "age"});
  CHECK(best_on({2, 0}) == names{"mass", "noise"});
}

TEST_CASE("a named supplementary row has a mark, in a density too", "[plots]") {
  const auto model = pca<double, cpu_backend>({}, openmp_cpu()).fit(people());
  const auto dots_in = [](const std::string& svg) {
    index_t count = 0;
    for (auto at = svg.find("a1.5 1.5 0 1 0 3 0"); at != std::string::npos;
         at = svg.find("a1.5 1.5 0 1 0 3 0", at + 1))
      ++count;
    return count;
  };
  for (const index_t copies : {200, 201, 1001}) {
    const pca_interpretation axes =
        interpret(model, people(), {.supplementary_rows = {.values = 9 * people().replicate(copies, 1)}});
    const index_t dots = copies * people().rows() > 1000 ? 3 : 0;
    CHECK(dots_in(plot::principal_plane(axes, {.named_rows = 3})) == dots);
    CHECK(dots_in(plot::residuals(axes, {.named_rows = 3})) == dots);
  }
}

TEST_CASE("box plots take the weights that describe took", "[plots]") {
  const Eigen::VectorXd x{{0, 1, 2, 3, 100, 50}};
  const std::vector<double> weights{1, 1, 1, 1, 1, 0};
  const column_statistics statistics = describe(openmp_cpu(), x, {.weights = weights});
  CHECK(plot::boxes(x, statistics, {.weights = weights}) == plot::boxes(x.topRows(5), statistics));
  CHECK(plot::boxes(x, statistics) != plot::boxes(x.topRows(5), statistics));
  CHECK_REFUSES(plot::boxes(x.topRows(5), statistics, {.weights = weights}), "6 weights for 5 rows");
}

TEST_CASE("a plot refuses points and axes that do not exist", "[plots]") {
  const pca_interpretation axes = axes_of_people();
  CHECK_THROWS_WITH(plot::biplot(axes, {.hidden_rows = {.points = {"zoe"}}}), contains("zoe"));
  CHECK_THROWS_WITH(plot::biplot(axes, {.hidden_rows = {.ranges = {{Eigen::VectorXd::Zero(4), {0, 1}}}}}),
                    contains("4 values, but there are 5 rows"));
  CHECK_THROWS_WITH(plot::correlation_circle(axes, {.axes = {0, 3}}), contains("no axis 3"));
  CHECK_THROWS_WITH(plot::principal_plane(axes, {.axes = {1, 1}}), contains("two different axes"));
}

TEST_CASE("several ROC curves are keyed by their names and areas", "[plots]") {
  const std::string svg =
      plot::roc_curves({{"a<b", roc_curve({2, 4}, {1, 3})}, {"best", roc_curve({2}, {1})}});
  const names keys{"a&lt;b: 0.7500", "best: 1.0000"};
  CHECK(drawn(svg, keys) == keys);
  CHECK_REFUSES(plot::roc_curves({}), "1 to 7 ROC curves, not 0");
}

}  // namespace
}  // namespace paraxis::test
