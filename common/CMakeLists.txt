stride_library(stride_base FOLDER base
  LINKS protobuf::libprotobuf ${STRIDE_STATUS_MACROS} absl::statusor absl::str_format absl::strings OpenSSL::Crypto)
stride_library(stride_policy FOLDER policy LINKS stride_base stride_policy_proto)
stride_optimize(policy/dense_layer.cc policy/network.cc)
stride_library(stride_footsteps FOLDER footsteps LINKS stride_policy)

if(STRIDE_ONLINE)
  stride_library(stride_rpc FOLDER rpc LINKS stride_base gRPC::grpc++)
endif()

if(STRIDE_TRAINING)
  stride_library(stride_task FOLDER task
    LINKS stride_policy stride_training_proto utf8_range::utf8_validity yaml-cpp::yaml-cpp)
endif()
