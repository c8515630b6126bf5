file(GLOB_RECURSE training_sources CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/actor/*.cc ${PROJECT_SOURCE_DIR}/actor/*.h ${PROJECT_SOURCE_DIR}/common/*.cc
  ${PROJECT_SOURCE_DIR}/common/*.h ${PROJECT_SOURCE_DIR}/learner/*.cc ${PROJECT_SOURCE_DIR}/learner/*.h
  ${PROJECT_SOURCE_DIR}/proto/*.proto)
add_custom_command(OUTPUT build_id.cc
  COMMAND ${CMAKE_COMMAND} -DOUT=build_id.cc -DVERSION=${PROJECT_VERSION} "-DSOURCES=${training_sources}"
          -P ${PROJECT_SOURCE_DIR}/cmake/build_id.cmake
  DEPENDS ${training_sources} COMMENT "Hashing the sources" VERBATIM)

set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/build_id.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
stride_library(stride_platform GLUE FOLDER platform SOURCES ${CMAKE_CURRENT_BINARY_DIR}/build_id.cc
  LINKS stride_actor stride_learner nlohmann_json::nlohmann_json)
stride_library(stride_rpc_servers GLUE FOLDER rpc
  LINKS stride_rpc stride_task gRPC::grpc++_reflection prometheus-cpp::pull)
stride_library(stride_assessment GLUE FOLDER evaluation LINKS stride_platform)
stride_library(stride_serving GLUE FOLDER serving LINKS stride_assessment stride_robot stride_rpc_servers stride_serving_proto)
stride_library(stride_rehearsal GLUE FOLDER rehearsal LINKS stride_assessment stride_robot_online stride_drive)
stride_library(stride_reports GLUE FOLDER reports LINKS stride_assessment httplib::httplib anl)
stride_library(stride_export GLUE FOLDER export LINKS stride_reports ONNX::onnx_proto absl::crc32c)
stride_library(stride_adoption GLUE FOLDER adoption LINKS stride_export)
stride_library(stride_identification GLUE FOLDER identification LINKS stride_reports stride_motor_fit stride_flight_log)
stride_library(stride_experiments GLUE FOLDER experiments LINKS stride_reports)
stride_library(stride_training GLUE FOLDER training
  LINKS stride_export stride_import stride_serving stride_nn stride_rollout_proto indicators::indicators)
stride_library(stride_cli GLUE FOLDER cli
  LINKS stride_training stride_adoption stride_experiments stride_identification stride_rehearsal stride_render CLI11::CLI11 absl::log_globals)
target_compile_definitions(stride_cli PRIVATE CLI11_COMPILE)

add_executable(stride ${PROJECT_BINARY_DIR}/empty.cc)
target_link_libraries(stride PRIVATE stride_cli)

if(STRIDE_PYTHON)
  add_subdirectory(python)
endif()
add_subdirectory(web)
add_dependencies(stride stride_web)
if(TARGET stride-drive)
  add_dependencies(stride stride-drive stride-stand-in-unitree-g1)
endif()
stride_run_path(stride "$ORIGIN/../lib")
install(TARGETS stride COMPONENT stride)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/configs DESTINATION share/stride COMPONENT stride)

# The build tree is laid out like an installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/stride)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs ${PROJECT_BINARY_DIR}/share/stride/configs SYMBOLIC)
