#include "deploy/online/query_session.h"

#include <thread>

#include "common/base/numbers.h"
#include "common/clock.h"
#include "common/policy/control_path.h"
#include "common/policy/recorded_step.h"
#include "common/rpc/channel.h"

namespace stride {

namespace {

void Fill(const Vector3& vector, v1::BaseVector* out) {
  out->set_x(vector[0]);
  out->set_y(vector[1]);
  out->set_z(vector[2]);
}

// `request` already has the joints' names.
void Fill(const Query& query, v1::ControlRequest* request) {
  const SensorFrame& sensors = query.sensors;
  v1::Readings* readings = request->mutable_readings();
  v1::Orientation* orientation = readings->mutable_orientation();
  orientation->set_w(sensors.world_from_base.w);
  orientation->set_x(sensors.world_from_base.x);
  orientation->set_y(sensors.world_from_base.y);
  orientation->set_z(sensors.world_from_base.z);
  Fill(sensors.angular_velocity_base_rad_s, readings->mutable_angular_velocity_rad_s());
  if (sensors.linear_velocity_base_m_s)
    Fill(*sensors.linear_velocity_base_m_s, readings->mutable_linear_velocity_m_s());
  if (sensors.position_world_m || sensors.body_points)
    RecordEstimates(sensors, readings->mutable_estimates());
  for (int j = 0; v1::JointReading& joint : *readings->mutable_joints()) {
    joint.set_position_rad(sensors.joint_positions_rad[j]);
    joint.set_velocity_rad_s(sensors.joint_velocities_rad_s[j++]);
  }
  request->set_sequence(query.sequence);
  request->set_restart(query.restart);
  ToProto(query.command, request->mutable_command());
  Assign(request->mutable_applied_action(),
         std::span(query.applied_action).first(readings->joints_size()));
  request->clear_memory();
  if (query.has_memory) *request->mutable_memory() = query.memory;
}

bool AwaitQuery(QueryLink* link) {
  return link->sent.try_acquire_for(kRetryPause) && link->queries.Fetch();
}

// For the policy of the link's latest query.
void RunSession(const std::stop_token& stop, v1::PolicyService::Stub* stub, QueryLink* link,
                std::atomic<bool>* in_session) {
  const Sha256Text policy = link->queries.latest().policy;
  grpc::ClientContext context;
  const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
  const auto stream = stub->Control(&context);
  v1::ControlRequest request;
  request.mutable_policy()->set_sha256(policy.data(), policy.size());
  v1::ControlResponse response;
  if (stream->Write(request) && stream->Read(&response) &&
      response.summary().interface().joints_size() <= kMaxJoints) {
    request.Clear();
    for (const v1::PolicyJoint& joint : response.summary().interface().joints()) {
      request.mutable_readings()->add_joints()->set_name(joint.name());
    }
    *in_session = true;
    const std::jthread reader([&, joints = request.readings().joints_size()] {
      while (stream->Read(&response) && response.action_size() == joints) {
        link->replies.draft().sequence = response.sequence();
        std::ranges::copy(response.action(), link->replies.draft().action.begin());
        link->replies.draft().received_s = SteadySeconds();
        link->replies.Publish();
      }
      *in_session = false;
    });
    for (bool synchronized = false; *in_session;) {
      if (!AwaitQuery(link)) continue;
      const Query& query = link->queries.latest();
      if (query.policy != policy) break;
      // A new session knows nothing of a walk under way. One unanswered step brings the memory.
      synchronized |= query.sequence != 0 && (query.restart || query.has_memory);
      if (query.sequence == 0 || !synchronized) continue;
      Fill(query, &request);
      if (!stream->Write(request)) break;
    }
    context.TryCancel();
  }
  context.TryCancel();
  stream->Finish();
}

}  // namespace

void ServeQueries(const std::stop_token& stop, const std::shared_ptr<grpc::Channel>& channel,
                  QueryLink* link, std::atomic<bool>* in_session) {
  const auto stub = v1::PolicyService::NewStub(channel);
  while (!stop.stop_requested()) {
    if (!AwaitQuery(link)) continue;
    RunSession(stop, stub.get(), link, in_session);
    std::this_thread::sleep_for(kRetryPause);
  }
}

}  // namespace stride
