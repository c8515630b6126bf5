#include "actor/env/expression_mirror.h"

#include <cmath>

#include "actor/env/signal_table.h"
#include "actor/model/kinematics.h"
#include "common/base/random.h"

namespace stride {

namespace {

constexpr int kRounds = 16, kSamples = kRounds * kLanes;
// Rounding may put a sample on either side of a threshold.
constexpr int kMostMisses = kSamples / 50;

// The link nearest to this one's mirror image in the rest pose. Mass tells apart those that
// coincide.
std::string MirrorLink(const std::string& link, const RobotModel& robot) {
  const Kinematics rest(robot);
  const auto place = [&](const std::string& name) {
    const int body = mj_name2id(rest.model(), mjOBJ_BODY, name.c_str());
    return std::pair(VectorAt(rest.data()->xipos, body), rest.model()->body_mass[body]);
  };
  auto [image_m, mass_kg] = place(link);
  image_m[1] = -image_m[1];
  return std::ranges::min(robot.LinkNames(), {}, [&](const std::string& name) {
    const auto [other_m, other_kg] = place(name);
    return Distance(image_m, other_m) + 0.01 * std::abs(mass_kg - other_kg);
  });
}

// Made-up steps, and compilers for them and for their mirror images.
class RandomSteps {
 public:
  explicit RandomSteps(const RobotModel& robot) : robot_(robot) {}

  void Rebind(bool mirrored, ExpressionCompiler* compiler) {
    for (const SignalKind& kind : SignalKinds()) {
      const std::string name(kind.name);
      if (!kind.layout.signs.empty())
        compiler->Bind(name, Signal(name, kind.layout, compiler->Builtin(name).components, mirrored,
                                    compiler));
    }
    compiler->Bind("phase", compiler->Builtin(mirrored ? "wrap(2 * pi * phase) / (2 * pi) + 0.5"
                                                       : "phase - floor(phase)"));
    compiler->Bind("moving_foot",
                   compiler->Builtin(mirrored ? "moving_foot <= 0" : "moving_foot > 0"));
    compiler->Bind("base_quat", compiler->Builtin("base_quat / max(norm(base_quat), 1e-9)"));
    // A joint and its mirror may have different zeros.
    std::vector<double> zeros_rad;
    for (const JointSpec& joint : robot_.driven_joints())
      zeros_rad.push_back(
          (joint.rest_rad - joint.mirror_sign * robot_.joints[joint.mirror].rest_rad) / 2);
    compiler->Bind("uneven_zero", compiler->Constants(zeros_rad));
    const ExpressionValue angles = compiler->Builtin("joint_angle + uneven_zero");
    compiler->Bind("joint_angle", angles);
    ExpressionValue across;
    for (const JointSpec& joint : robot_.driven_joints())
      across.nodes.push_back(angles.nodes[joint.mirror]);
    compiler->Bind("mirror_angle", across);
    for (const std::string function : {"link_pos", "link_ahead", "link_up"}) {
      compiler->DefineLookup(function, [=, this](ExpressionCompiler* in, const std::string& link) {
        return Signal(function + (mirrored ? MirrorLink(link, robot_) : link), kVectorInput, 3,
                      mirrored, in);
      });
    }
  }

  // Sizes span those of every signal, so that each threshold is crossed.
  void Draw(Random random) {
    for (auto& [name, rows] : rows_) {
      for (int lane = 0; lane < kLanes; ++lane) {
        const double size = name == "phase"        ? 1
                            : random.Below(8) == 0 ? 0
                                                   : std::pow(10, random.Uniform(-2, 3));
        for (Lanes& row : rows) row[lane] = static_cast<float>(random.Within(size));
      }
    }
  }

 private:
  ExpressionValue Signal(const std::string& name, const InputLayout& layout, int components,
                         bool mirrored, ExpressionCompiler* compiler) {
    std::vector<Lanes>& rows = rows_[name];
    rows.resize(layout.Size(robot_.driven));
    const ExpressionValue own = compiler->Rows(rows, components);
    if (!mirrored) return own;
    const v1::MirrorMap map = MirrorOf(layout, robot_);
    ExpressionValue sources{{}, components};
    for (const int source : map.sources()) sources.nodes.push_back(own.nodes[source]);
    const std::vector<double> signs(map.signs().begin(), map.signs().end());
    return compiler->Builtin("x * signs",
                             {{"x", sources}, {"signs", compiler->Constants(signs, components)}});
  }

  const RobotModel& robot_;
  std::map<std::string, std::vector<Lanes>> rows_;
};

int Misses(std::span<const float> mirrored, float sign, std::span<const float> original) {
  int misses = 0;
  for (int k = 0; k < kSamples && misses <= kMostMisses; ++k) {
    const float a = mirrored[k], b = sign * original[k];
    misses += std::isfinite(a) != std::isfinite(b) ||
              std::abs(a - b) > 1e-3 * (std::abs(a) + std::abs(b)) + 1e-4;
  }
  return misses;
}

}  // namespace

v1::MirrorMap MirrorOf(const InputLayout& layout, const RobotModel& robot) {
  v1::MirrorMap map;
  const int width = static_cast<int>(layout.signs.size());
  for (int i = 0; i < layout.Size(robot.driven); ++i) {
    const bool of_joint = layout.entries == InputLayout::Entries::kJoints,
               of_foot = layout.entries == InputLayout::Entries::kFeet;
    map.add_sources(of_joint  ? robot.joints[i / width].mirror * width + i % width
                    : of_foot ? (i + width) % (2 * width)
                              : i);
    map.add_signs((layout.signs[i % width] == '-' ? -1 : 1) *
                  (of_joint ? robot.joints[i / width].mirror_sign : 1));
  }
  return map;
}

std::optional<v1::MirrorMap> MirrorOf(std::string_view text,
                                      const std::map<std::string, double>& parameters,
                                      const ExpressionCompiler& signals, const RobotModel& robot) {
  RandomSteps steps(robot);
  std::array<BatchProgram, 2> programs;
  std::array<std::vector<Lanes>, 2> rows;
  for (const bool mirrored : {false, true}) {
    ExpressionCompiler compiler = signals;
    steps.Rebind(mirrored, &compiler);
    ExpressionCompiler::Names given;
    for (const auto& [name, value] : parameters) given[name] = compiler.Constant(value);
    const auto value = compiler.Compile(text, given);
    if (!value.ok()) return std::nullopt;
    rows[mirrored].resize(value->nodes.size());
    compiler.Output(*value, rows[mirrored]);
    programs[mirrored] = compiler.TakeProgram();
  }
  const int size = static_cast<int>(rows[0].size());
  // [mirrored][number][sample]
  std::vector samples(2, std::vector<std::vector<float>>(size));
  for (int round = 0; round < kRounds; ++round) {
    steps.Draw(Random(0, Stream::kSelfTest, round));
    for (const bool mirrored : {false, true}) {
      programs[mirrored].Run();
      for (int i = 0; i < size; ++i)
        std::ranges::copy(rows[mirrored][i].values, std::back_inserter(samples[mirrored][i]));
    }
  }
  // The mirror of a mirror image is the original, so numbers pair up.
  v1::MirrorMap map;
  std::ranges::fill(Sized(map.mutable_sources(), size), -1);
  Sized(map.mutable_signs(), size);
  for (int i = 0; i < size; ++i) {
    if (map.sources(i) >= 0) continue;
    std::tuple<int, int, float> best{kMostMisses + 1, 0, 0};
    for (int j = i; j < size; ++j) {
      for (const float sign : {1.0F, -1.0F}) {
        const int misses =
            map.sources(j) >= 0 ? kSamples : Misses(samples[1][i], sign, samples[0][j]);
        if (misses < std::get<0>(best)) best = {misses, j, sign};
      }
    }
    const auto [misses, j, sign] = best;
    if (misses > kMostMisses) return std::nullopt;
    for (const auto& [to, from] : {std::pair{i, j}, {j, i}}) {
      map.set_sources(to, from);
      map.set_signs(to, sign);
    }
  }
  return map;
}

}  // namespace stride
