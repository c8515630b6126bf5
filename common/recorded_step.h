// Control steps written down, to be replayed against a policy.
#ifndef STRIDE_COMMON_RECORDED_STEP_H_
#define STRIDE_COMMON_RECORDED_STEP_H_

#include "common/policy.h"
#include "common/sensor_frame.h"
#include "common/status.h"
#include "stride/v1/policy.pb.h"

namespace stride {

void RecordInputs(const SensorFrame& sensors, const Command& command, int joints,
                  v1::RecordedStep* step);

absl::StatusOr<SensorFrame> RecordedSensors(const v1::RecordedStep& step, int joints);

// Runs the policy from a reset over the steps. NaN if any target is.
absl::StatusOr<double> LargestReplayDifferenceRad(
    const Policy& policy, const google::protobuf::RepeatedPtrField<v1::RecordedStep>& steps);

}  // namespace stride

#endif  // STRIDE_COMMON_RECORDED_STEP_H_
