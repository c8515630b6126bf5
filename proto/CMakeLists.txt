# All generated code, for the linter.
add_custom_target(stride_generated)

# A library of the named files, in stride/v1 unless they name a folder. Those named *_service also get gRPC stubs.
function(stride_protos name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FILES;LINKS")
  set(out ${PROJECT_BINARY_DIR}/generated)
  foreach(file IN LISTS arg_FILES)
    if(NOT file MATCHES "/")
      set(file stride/v1/${file})
    endif()
    set(outputs ${out}/${file}.pb.cc ${out}/${file}.pb.h)
    set(grpc)
    if(file MATCHES "_service$")
      list(APPEND outputs ${out}/${file}.grpc.pb.cc ${out}/${file}.grpc.pb.h)
      set(grpc --grpc_out=${out} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
    endif()
    add_custom_command(OUTPUT ${outputs}
      COMMAND ${STRIDE_PROTOC} -I . --cpp_out=${out} ${grpc} ${file}.proto
      DEPENDS ${file}.proto
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
    list(APPEND sources ${outputs})
  endforeach()
  stride_library(${name} SOURCES ${sources} LINKS protobuf::libprotobuf ${arg_LINKS})
  target_compile_options(${name} PRIVATE -w)
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
  add_custom_target(${name}_generated DEPENDS ${sources})
  add_dependencies(${name} ${name}_generated)
  add_dependencies(stride_generated ${name}_generated)
endfunction()

stride_protos(stride_policy_proto FILES policy flight)
if(STRIDE_ONLINE)
  stride_protos(stride_serving_proto FILES policy_service LINKS stride_policy_proto gRPC::grpc++)
endif()
if(STRIDE_TRAINING)
  stride_protos(stride_training_proto
    FILES options range robot reward randomization learning trials task adoption
          evaluation rollout checkpoint tensorboard
    LINKS stride_policy_proto)
  stride_protos(stride_rollout_proto
    FILES rollout_service grpc/health/v1/health LINKS stride_training_proto gRPC::grpc++)
endif()
