file(GLOB_RECURSE rollout_sources CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/actor/*.cc ${PROJECT_SOURCE_DIR}/actor/*.h ${PROJECT_SOURCE_DIR}/common/*.cc
  ${PROJECT_SOURCE_DIR}/common/*.h ${PROJECT_SOURCE_DIR}/proto/*.proto)
add_custom_command(OUTPUT build_id.cc
  COMMAND ${CMAKE_COMMAND} -DOUT=build_id.cc -DVERSION=${PROJECT_VERSION} "-DSOURCES=${rollout_sources}"
          -P ${PROJECT_SOURCE_DIR}/cmake/build_id.cmake
  DEPENDS ${rollout_sources} COMMENT "Hashing the sources" VERBATIM)

stride_library(stride_services GLUE
  SOURCES ${CMAKE_CURRENT_BINARY_DIR}/build_id.cc json.cc lookup.cc machine.cc onnx_export.cc route.cc testing.cc
          monitoring/metrics.cc monitoring/metrics_server.cc
          rehearsal/bad_network.cc rehearsal/rehearsal.cc rehearsal/simulated_robot.cc rehearsal/test_stand.cc
          reports/assessment.cc reports/comparison.cc reports/curves.cc reports/live_page.cc
          reports/page.cc reports/tensorboard.cc reports/wandb.cc
          rpc/access.cc rpc/certificates.cc rpc/server.cc
          serving/control_session.cc serving/policy_service.cc serving/policy_store.cc serving/releases.cc
          training/actor_client.cc training/local_actors.cc training/progress.cc
          training/rollout_service.cc training/run_setup.cc training/session.cc training/sweep.cc
  LINKS stride_actor stride_ppo stride_rollout_proto stride_robot_online gRPC::grpc++_reflection
        indicators::indicators ONNX::onnx_proto prometheus-cpp::pull nlohmann_json::nlohmann_json
        httplib::httplib anl absl::crc32c ZLIB::ZLIB)

stride_library(stride_cli GLUE
  SOURCES cli/bench_command.cc cli/cli11.cc cli/completion.cc cli/experiment_commands.cc cli/experiment_flags.cc
          cli/main.cc cli/play_command.cc cli/policy_commands.cc
          cli/policy_flags.cc cli/robot_commands.cc cli/robot_flags.cc cli/task_commands.cc
          cli/training_commands.cc cli/training_flags.cc
  LINKS stride_services stride_import stride_viewer CLI11::CLI11 absl::log_globals)
target_compile_definitions(stride_cli PRIVATE CLI11_COMPILE)

add_executable(stride ${PROJECT_BINARY_DIR}/empty.cc)
target_link_libraries(stride PRIVATE stride_cli)

add_subdirectory(web)
add_dependencies(stride stride_web)
set_target_properties(stride PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS stride COMPONENT stride)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/configs DESTINATION share/stride COMPONENT stride)

# The build tree is laid out like an installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/stride)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs ${PROJECT_BINARY_DIR}/share/stride/configs SYMBOLIC)
