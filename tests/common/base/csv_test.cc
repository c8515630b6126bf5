#include <string>
#include <vector>

#include "common/footsteps/plan_file.h"
#include "gmock/gmock.h"
#include "tests/support.h"

namespace stride {
namespace {

class PlanFileTest : public testing::Test {
 protected:
  absl::StatusOr<PlanFile> Load(std::string_view text) {
    return PlanFile::Load(folder_.Write("plan.csv", text));
  }

  std::vector<double> Numbers(std::string_view text) {
    std::vector<double> numbers;
    for (const PlanFile file = Load(text).value();
         const auto& [at_m, heading_rad, lifts] : file.steps) {
      numbers.insert(numbers.end(), {at_m[0], at_m[1], at_m[2], heading_rad});
    }
    return numbers;
  }

  TemporaryFolder folder_;
};

TEST_F(PlanFileTest, FilesAsSpreadsheetsSaveThemReadAsTheCleanOne) {
  for (const std::string_view text :
       {"x,y,z,heading\n0.3,-0.1,0,0\n0.6,0.1,0.001,0.5\n", "0.3,-0.1,0,0\n0.6,0.1,1e-3,0.5",
        "# x,y,z,heading\n0.3,-0.1,0,0\n0.6,0.1,0.001,0.5\n",
        "x,y,z,heading (°)\n0.3,-0.1,0,0\n0.6,0.1,0.001,28.64788975654116\n",
        "\uFEFFx;y;z;heading\r\n0,3;-0,1;0;0\r\n;;;\r\n\r\n0,6;0,1;1,0E-03;0,5\r\n",
        "sep=;\r\n0,3;\u22120,1;0;0\r\n0,6;0,1;0,001;0,5\r\n",
        "\"x\",\"y\",\"z\",\"heading\"\r\"0,3\",\"-0,1\",0,0\r\"0,6\",\"0,1\",\"0,001\",\"0,5\"\r",
        "\nHeading\tnote\tX (m)\tY\tZ\n0\t\"a\"\"\nb\"\t0.3\t-0.1\t0\n0.5\t\t 0.6 \t+0.1\t.001\n",
        "x,y,z,heading_deg,,\n0.3,-0.1,0,0,,\n0.6,0.1,0.001,28.64788976,,\n"}) {
    EXPECT_THAT(Numbers(text),
                Pointwise(DoubleNear(1e-9), {0.3, -0.1, 0.0, 0.0, 0.6, 0.1, 0.001, 0.5}))
        << text;
  }
}

TEST_F(PlanFileTest, AMistakeGetsItsLineAndCause) {
  EXPECT_THAT(Load("x,y,z,heading\n\n0,3,0,1,0,0\n"), FailsWith("plan.csv:3", "semicolons"));
  EXPECT_THAT(Load("x,y,z,heading\n0.3,,0,0\n"), FailsWith("plan.csv:2", "column 2", "a number"));
  EXPECT_THAT(Load("x,y,z,heading\n0.3,nan,0,0\n"), FailsWith("plan.csv:2", "'nan'"));
  EXPECT_THAT(Load("x,y,height,heading\n0,0,0,0\n"), FailsWith("plan.csv:1", "z or z_m"));
  EXPECT_THAT(Load("0,0,0\n"), FailsWith("4 cells"));
  EXPECT_THAT(Load("x,y,z,heading\n\"0,0,0,0\n"), FailsWith("plan.csv:2", "not closed"));
  EXPECT_THAT(Load(std::string_view("\xFF\xFEx\0,\0", 6)), FailsWith("UTF-8"));
  EXPECT_THAT(Load("x,y,z,heading\n"), FailsWith("no rows"));
  EXPECT_THAT(Load(std::string(5 << 20, '1')), FailsWith("too large"));
}

}  // namespace
}  // namespace stride
