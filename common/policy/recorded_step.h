// Control steps written down, to be replayed against a policy.
#ifndef STRIDE_COMMON_POLICY_RECORDED_STEP_H_
#define STRIDE_COMMON_POLICY_RECORDED_STEP_H_

#include "common/base/status.h"
#include "common/policy/policy.h"
#include "common/policy/sensor_frame.h"
#include "stride/v1/policy.pb.h"

namespace stride {

void RecordInputs(const SensorFrame& sensors, const Command& command, int joints,
                  v1::RecordedStep* step);

absl::StatusOr<SensorFrame> RecordedSensors(const v1::RecordedStep& step, int joints);

// Gives the runner the step's inputs, and returns how far its targets are from the step's.
absl::StatusOr<double> ReplayDifferenceRad(const v1::RecordedStep& step, int joints,
                                           PolicyRunner* runner);

// The position and the body's points, where the sensors have them.
void RecordEstimates(const SensorFrame& sensors, v1::Estimates* estimates);
absl::Status ReadEstimates(const v1::Estimates& estimates, SensorFrame* sensors);

}  // namespace stride

#endif  // STRIDE_COMMON_POLICY_RECORDED_STEP_H_
