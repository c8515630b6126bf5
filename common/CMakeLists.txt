stride_library(stride_base FOLDER base
  LINKS protobuf::libprotobuf ${STRIDE_STATUS_MACROS} absl::statusor absl::str_format absl::strings OpenSSL::Crypto)
stride_library(stride_lanes FOLDER lanes LINKS stride_base PRIVATE_LINKS hwy::hwy)
stride_library(stride_expression FOLDER expression LINKS stride_lanes PRIVATE_LINKS hwy::hwy)
stride_library(stride_policy FOLDER policy LINKS stride_expression stride_policy_proto PRIVATE_LINKS hwy::hwy)
stride_optimize(lanes/float16.cc lanes/lane_random.cc lanes/rows.cc expression/batch_program.cc policy/dense_layer.cc policy/network.cc)
stride_library(stride_footsteps FOLDER footsteps LINKS stride_policy)

if(STRIDE_ONLINE)
  stride_library(stride_rpc FOLDER rpc LINKS stride_base gRPC::grpc++)
endif()

if(STRIDE_TRAINING)
  stride_library(stride_task FOLDER task
    LINKS stride_policy stride_training_proto utf8_range::utf8_validity yaml-cpp::yaml-cpp)
endif()
