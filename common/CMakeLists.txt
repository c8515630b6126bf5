# The sensor-to-motor path: all that a robot needs of this folder.
stride_library(stride_policy
  SOURCES control_path.cc csv.cc dense_layer.cc files.cc footsteps/plan.cc footsteps/plan_file.cc
          footsteps/planner.cc inputs.cc network.cc policy.cc recorded_step.cc reference.cc sealed_file.cc
  LINKS stride_policy_proto ${STRIDE_STATUS_MACROS} absl::statusor absl::str_format absl::strings OpenSSL::Crypto)
stride_optimize(dense_layer.cc network.cc)

if(STRIDE_ONLINE)
  stride_library(stride_rpc SOURCES rpc/channel.cc LINKS stride_policy gRPC::grpc++)
endif()

if(STRIDE_TRAINING)
  stride_library(stride_common
    SOURCES config/problems.cc config/schema.cc config/task_checks.cc config/task_loader.cc
            config/yaml_reader.cc config/yaml_writer.cc task.cc walk_verdict.cc
    LINKS stride_policy stride_training_proto utf8_range::utf8_validity yaml-cpp::yaml-cpp)
endif()
