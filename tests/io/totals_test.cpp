// Rows that sum or average the others are refused, and no others are.

#include <cmath>
#include <random>

#include "tables.hpp"

namespace paraxis::test {
namespace {

void check_totals(const std::string& text, const std::string& rows) {
  check_refusal(text, {"looks like a total", "(omit " + rows + ", counting", "keep_totals = true"});
}

void check_no_total(const std::string& text) {
  CAPTURE(text);
  CHECK(refusal_of(text) == "(accepted)");
}

TEST_CASE("arithmetic finds a summary row under any label or none") {
  check_totals("a,b\n1,2\n3,5\n4,3\n8,10\n", "3");
  check_totals("a,b,c\n1,2,3\n2,1,2\n3,2,1\n1,3,2\n2,2,4\n10,11,13\n", "5");
  const std::string rows = "x,10.25,0.21,53\ny,12.75,0.37,61\nz,9.12,0.25,78\nw,11.31,0.12,40\n";
  check_totals("n,a,b,c\n" + rows + "lot,43.43,0.24,58\n", "4");
  check_totals("n,a,b,c\n" + rows + ",10.86,0.2375,58\n", "4");
  check_totals("n,a,b,c\n" + rows + "kaikki,43.44,0.5,232\nSource: us,,,\n", "4");
  check_totals("n,a,b,c\nworld,43.43,0.95,232\n" + rows, "0");
  check_totals("n,a,b,c\nusual,10.86,0.24,58\n" + rows, "0");
  check_totals("n,a,b,c\nv,1,0.05,8\nworld,44.43,1,240\n" + rows, "1");
  check_totals(
      "n,a,b,c\n" + rows + "north,43.43,0.95,232\n" + rows + "south,43.43,0.95,232\nboth,86.86,1.9,464\n",
      "4, 9, 10");
}

TEST_CASE("a subtotal may stand above its rows") {
  const std::string rows = "x,10.25,53\ny,12.75,61\nz,9.12,78\nw,11.31,40\n";
  check_totals("n,a,b\nnorth,43.43,232\n" + rows + "south,43.43,232\n" + rows + "both,86.86,464\n",
               "0, 5, 10");
  // That 8 is twice the 4 does not make this a series that doubles.
  check_totals("n,a,b,c\nnorth,8,18,12\nx,1,1,2\ny,1,8,4\nz,2,6,2\nw,4,3,4\nv,9,9,9\n", "0");
}

TEST_CASE("one sure sum is enough beside ratios and weighted means") {
  check_totals("n,sales,price\nA,120,4.5\nB,300,2.5\nC,80,9.1\nD,45,7.7\nE,210,3.3\n,755,4.05\n", "5");
  check_totals("n,a,b,c\nA,120,4.5,7\nB,300,2.5,1\nC,80,9.1,2\nD,45,7.7,9\nTotal (all),545,4.4,3\n", "4");
}

TEST_CASE("a word needs the numbers to agree, except at the end") {
  check_totals("n,a\nx,1\ny,2\nTOTAL:,7\n", "2");
  check_totals("rownames,n,a\n1,x,1\n2,y,2\n3,Total,7\n", "2");
  check_totals("g,n,a\nN,x,1\nN,y,2\nN Total,,3\nS,z,4\nS Average,,4\nGrand Total,,7\n", "2, 4, 5");
  check_totals("g,n,a,b\nN,x,1,5\nN,y,2,7\nN,Total,3,12\nS,z,4,1\nS,w,5,2\n", "2");
  check_totals("sex,a\nTotal,30\nm,10\nf,20\nTotal,77\nm,41\nf,36\n", "0, 3");
  check_no_total("firm,a,b\nShell,1,2\nTotal,9,4\nEni,3,5\n");
  check_no_total("film,a,b\nUp,1,2\nJaws,3,5\nTotal Recall,9,4\n");
  check_no_total("rating,a\nPoor,2\nGood,4\nAverage,3\nPoor,1\nGood,5\nAverage,3\n");
}

TEST_CASE("a spreadsheet's closing statistics are not read as observations") {
  const std::string top = "n,a,b\nAl,1,4\nBo,7,6\nCy,2,3\n";
  check_totals(top + "Average,3.3,4.3\nStd. dev.,3.2,1.5\n", "3, 4");
  check_totals(top + "Median,2,4\nMax,7,6\nStDev,3.2,1.5\nCount,3,3\n", "3, 4, 5, 6");
  check_totals(top + "MIN,1,3\nMAX,7,6\n", "3, 4");
  check_totals(top + "Mittelwert,3.3,4.3\n", "3");
  check_totals(top + "Mean,3.3,4.3\nSD,3.2,1.5\nN,3,3\n", "3, 4, 5");
  check_no_total("nerve,a\nUlnar,1\nMedian,5\nUlnar,3\nMedian,2\n");
  check_no_total(top + "Max,5,5\n");
  check_no_total("bound,a\nmin,1\nmax,5\ntypical,3\nmin,2\nmax,7\n");
  check_no_total("stat,a\nmean,3\nmin,1\nmax,9\n");
}

TEST_CASE("patterns in real data are no totals") {
  check_no_total("x,y,yield\n10,50,71.3\n20,50,64.8\n10,90,80.1\n20,90,77.5\n15,70,84.2\n");
  check_no_total("a,b\n" + repeated("0.3333333333333333,7\n", 50));
  check_no_total("a,b,c,d\n1,1,1,1\n2,2,2,2\n3,3,3,3\n4,4,4,4\n");
  std::string far_from_zero = "a,b\n";
  for (int row = 0; row < 200; ++row)
    far_from_zero += detail::concat("1000000000.", row * 37 % 101, ",3000000000.", row * 53 % 89, '\n');
  check_no_total(far_from_zero);
  std::string doubling = "rows,cols\n";
  for (int size = 1; size < 100'000; size *= 2) doubling += detail::concat(size, ',', size, '\n');
  check_no_total(doubling);
}

TEST_CASE("chance seldom refuses a small table, and never hides a rounded total") {
  std::mt19937 engine(1);
  std::lognormal_distribution<double> draw(2, 0.7);
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const int rows = 4 + trial % 9;
    const double unit = std::pow(10, -(trial / 9 % 3));
    std::vector<double> sums(1 + trial / 27 % 4);
    std::string text = "name" + repeated(",x", static_cast<int>(sums.size()));
    const auto cell = [&](double value) { return detail::concat(',', unit * std::round(value / unit)); };
    for (int row = 0; row < rows; ++row) {
      text += "\nr";
      for (double& sum : sums) {
        const double value = draw(engine);
        sum += value;
        text += cell(value);
      }
    }
    refused += refusal_of(text, {.header = true}) == "(accepted)" ? 0 : 1;
    text += "\nr";
    for (const double sum : sums) text += cell(sum);
    CAPTURE(text);
    if (sums.size() > 2) CHECK_THAT(refusal_of(text, {.header = true}), contains("looks like a total"));
  }
  CHECK(refused <= 4);
}

}  // namespace
}  // namespace paraxis::test
