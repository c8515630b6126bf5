#include "actor/env/environment.h"

#include <algorithm>
#include <cmath>

#include "actor/env/commands/footstep_modes.h"
#include "actor/env/commands/velocity_commands.h"
#include "common/base/numbers.h"
#include "common/base/sealed_file.h"
#include "common/task/task.h"

namespace stride {

namespace {

// Long enough to smooth the sway within a gait cycle.
constexpr double kMeanVelocityTimeS = 0.4;

}  // namespace

Environment::Environment(std::shared_ptr<const CompiledTask> compiled)
    : compiled_(std::move(compiled)),
      simulation_(compiled_->robot),
      noise_(compiled_->path.frame_size()),
      terms_(compiled_->shape.reward_names_size()) {
  facts_.truth = &simulation_.truth();
  facts_.joints = compiled_->robot->joints;
  facts_.dt_s = compiled_->path.interface().control_dt_s();
  facts_.stance_fraction = compiled_->bundle.task().gait().stance_fraction();
  facts_.rest_height_m = compiled_->robot->rest_height_m;
  SetLevels({});
  if (HasFootsteps(task_)) course_.emplace(compiled_->bundle.task());
}

void Environment::SetLevels(const v1::Levels& levels) {
  std::string key = Serialize(levels);
  if (reward_ && key == levels_) return;
  levels_ = std::move(key);
  task_ = TaskAt(compiled_->bundle.task(), levels);
  Diagnostics already_checked;
  reward_.emplace(task_.reward(), &already_checked);
  push_steps_ = ControlSteps(task_, task_.randomization().push().interval_s());
  kick_steps_ = ControlSteps(task_, task_.randomization().kick().interval_s());
  redraw_steps_ = ControlSteps(task_, task_.commands().redraw_s());
}

bool Environment::Fits(const v1::EnvironmentState& state) const {
  return simulation_.Fits(state.simulation()) && state.feet_size() == 2 &&
         (!course_ || PlanFollower::Fits(state.course())) &&
         state.memory().history_size() == compiled_->path.input_size() &&
         state.memory().previous_action_size() == compiled_->path.joints() &&
         state.critic_frame_size() == FrameSize(compiled_->critic_inputs);
}

void Environment::Start(int index, int64_t batch, v1::EnvironmentState* state) {
  Random random(task_.seed(), Stream::kEnvironment, index);
  const int limit_steps = 1 + random.Below(ControlSteps(task_, task_.episode().length_s()));
  state->Clear();
  state->set_random(random.state());
  state->add_feet();
  state->add_feet();
  Reset(batch, state);
  state->set_limit_steps(limit_steps);
}

void Environment::Reset(int64_t batch, v1::EnvironmentState* state) {
  Random random(state->random());
  compiled_->path.Reset(state->mutable_memory());
  if (task_.episode().random_start_phase()) state->mutable_memory()->set_phase(random.Unit());
  if (course_) {
    course_->Begin(OnTheFloor(DrawPlan(task_.commands().footsteps(),
                                       compiled_->path.interface().stance(), random)),
                   state->memory().phase());
    FollowCourse(state);
    simulation_.LayStairs(course_->plan(), course_->next());
  }
  simulation_.Reset(task_.randomization(), task_.episode(), random, state->mutable_simulation());
  if (!course_) DrawCommand(task_.commands(), random, state);
  for (v1::FootState& foot : *state->mutable_feet()) foot.Clear();
  state->mutable_mean_velocity()->Clear();
  state->set_age_steps(0);
  state->set_limit_steps(ControlSteps(task_, task_.episode().length_s()));
  state->set_start_batch(batch);
  state->set_tracking_sum(0);
  GatherFacts(*state);
  Observe(random, state);
}

StepResult Environment::Step(std::span<const float> action, std::span<double> term_sums,
                             v1::EnvironmentState* state) {
  if (!AllSane(action)) return {.outcome = v1::OUTCOME_DIVERGED, .divergence = "the action"};
  Random random(state->random());
  simulation_.Resume(state->mutable_simulation());
  if (course_) {
    course_->Restore(state->course());
    simulation_.LayStairs(course_->plan(), course_->next());
  }
  std::ranges::copy(state->memory().previous_action(), facts_.previous_action.begin());
  compiled_->path.Act(action, FromProto(state->command()), state->mutable_memory(), &targets_rad_);
  for (int j = 0; const JointSpec& joint : facts_.joints) {
    facts_.previous_velocities_rad_s[j] = state->simulation().motion().qvel(joint.dof_index);
    facts_.action[j] = state->memory().previous_action(j);
    facts_.targets_rad[j] = joint.rest_rad + task_.control().action_scale_rad() * facts_.action[j];
    ++j;
  }
  Disturb(state->age_steps(), random);
  state->set_random(random.state());
  if (!simulation_.Step(targets_rad_)) {
    return {.outcome = v1::OUTCOME_DIVERGED, .divergence = "the physics"};
  }
  state->set_age_steps(state->age_steps() + 1);
  TrackGait(state);
  if (course_) {
    course_->Advance(state->memory().phase(), simulation_.truth());
    FollowCourse(state);
  }
  GatherFacts(*state);
  facts_.fell = Fell();

  std::ranges::fill(terms_, 0);
  StepResult result{.reward = reward_->Evaluate(facts_, terms_), .tracking = TrackingScore(facts_)};
  for (int i = 0; std::cmp_less(i, terms_.size()); ++i) {
    if (!(std::abs(terms_[i]) * terms_.size() <= kLargestValue)) {
      return {.outcome = v1::OUTCOME_DIVERGED, .divergence = compiled_->shape.reward_names(i)};
    }
  }
  if (!course_ && state->age_steps() % redraw_steps_ == 0)
    DrawCommand(task_.commands(), random, state);
  Observe(random, state);
  if (!AllSane(View(state->critic_frame())) ||
      !AllSane(View(state->memory().history()).last(noise_.size()))) {
    return {.outcome = v1::OUTCOME_DIVERGED, .divergence = "an input"};
  }
  std::ranges::transform(terms_, term_sums, term_sums.begin(), std::plus());
  state->set_tracking_sum(state->tracking_sum() + result.tracking);
  if (simulation_.robot().terrain &&
      Terrain::IsAtEdge(state->simulation().home_x_m(), simulation_.truth().position_world_m)) {
    state->set_limit_steps(state->age_steps());
  }
  if (state->age_steps() >= state->limit_steps()) result.outcome = v1::OUTCOME_TIMED_OUT;
  if (facts_.fell) result.outcome = v1::OUTCOME_FELL;
  return result;
}

void Environment::FollowCourse(v1::EnvironmentState* state) {
  course_->Save(state->mutable_course());
  ToProto(course_->command(), state->mutable_command());
}

void Environment::Disturb(int age_steps, Random& random) {
  if (age_steps == 0) return;
  const auto within = [&](double limit) {
    return Vector3{random.Within(limit), random.Within(limit), random.Within(limit)};
  };
  const v1::Randomization& config = task_.randomization();
  if (age_steps % push_steps_ == 0 && config.push().speed_m_s() > 0) {
    const Vector3 velocity_m_s = within(config.push().speed_m_s());
    simulation_.Push(velocity_m_s[0], velocity_m_s[1]);
  }
  if (age_steps % kick_steps_ == 0) {
    const Vector3 velocity_m_s = within(config.kick().speed_m_s());
    simulation_.Kick(velocity_m_s, within(config.kick().spin_rad_s()));
  }
}

void Environment::TrackGait(v1::EnvironmentState* state) {
  const BodyState& truth = simulation_.truth();
  for (int f = 0; f < 2; ++f) {
    v1::FootState& foot = *state->mutable_feet(f);
    // One step of lost contact is a bounce, not a swing.
    const bool down = truth.feet[f].InContact() || foot.was_in_contact();
    const bool landed = down && foot.air_time_s() > 0;
    facts_.feet[f].landed_after_s = landed ? foot.air_time_s() + facts_.dt_s : 0;
    foot.set_air_time_s(down ? 0 : foot.air_time_s() + facts_.dt_s);
    foot.set_contact_time_s(down ? foot.contact_time_s() + facts_.dt_s : 0);
    foot.set_was_in_contact(truth.feet[f].InContact());
  }
  const Command mean = FromProto(state->mean_velocity());
  const double share = facts_.dt_s / kMeanVelocityTimeS;
  ToProto({std::lerp(mean.vx_m_s, truth.velocity_yaw_m_s[0], share),
           std::lerp(mean.vy_m_s, truth.velocity_yaw_m_s[1], share),
           std::lerp(mean.yaw_rate_rad_s, truth.yaw_rate_world_rad_s, share)},
          state->mutable_mean_velocity());
}

void Environment::GatherFacts(const v1::EnvironmentState& state) {
  facts_.command = FromProto(state.command());
  facts_.mean_velocity = FromProto(state.mean_velocity());
  facts_.phase = state.memory().phase();
  for (int f = 0; f < 2; ++f) {
    facts_.feet[f].air_s = state.feet(f).air_time_s();
    facts_.feet[f].contact_s = state.feet(f).contact_time_s();
  }
  if (course_) facts_.plan = course_->TargetsAt(facts_.phase);
  if (const v1::PolicyInterface& interface = compiled_->path.interface();
      interface.has_reference()) {
    facts_.from_reference =
        ErrorsFromReference(interface, simulation_.truth().exact, facts_.command, facts_.phase);
  }
  facts_.weight_n = simulation_.WeightN();
  facts_.friction = state.simulation().friction();
  facts_.added_mass_kg = state.simulation().added_mass_kg();
  facts_.delay_s = state.simulation().actuation_delay_s() + state.simulation().sensor_delay_s();
}

bool Environment::Fell() const {
  const BodyState& truth = simulation_.truth();
  const v1::Episode& rules = task_.episode();
  const bool off_plan =
      course_ && rules.has_fall_off_plan_m() &&
      std::max(SoleErrorM(facts_, 0), SoleErrorM(facts_, 1)) > rules.fall_off_plan_m();
  return off_plan || (rules.fall_on_trunk_contact() && truth.trunk_on_ground) ||
         (rules.fall_on_self_collision() && truth.self_collision) ||
         -truth.down_base[2] < std::cos(rules.fall_tilt_deg() * kTwoPi / 360) ||
         truth.height_m < rules.fall_height_fraction() * facts_.rest_height_m;
}

void Environment::Observe(Random& random, v1::EnvironmentState* state) {
  Steer(task_.commands(), simulation_.truth().yaw_rad, state);
  facts_.command = FromProto(state->command());
  auto noise = noise_.begin();
  for (const ResolvedInput& input : compiled_->actor_inputs) {
    const double half_width = input.noise * task_.observation().noise_level();
    noise = std::generate_n(noise, input.scales.size(),
                            [&] { return half_width > 0 ? random.Within(half_width) : 0; });
  }
  const ControlPath& path = compiled_->path;
  path.Observe(simulation_.Sense(), facts_.command, noise_, state->mutable_memory());
  WriteCriticFrame(compiled_->critic_inputs,
                   {path.interface(), simulation_.truth().exact, facts_.command, state->memory()},
                   facts_,
                   Sized(state->mutable_critic_frame(), FrameSize(compiled_->critic_inputs)));
  state->set_random(random.state());
}

}  // namespace stride
