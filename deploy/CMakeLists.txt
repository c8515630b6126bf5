stride_library(stride_flight_log FOLDER log LINKS stride_policy Threads::Threads)
stride_library(stride_robot FOLDER . LINKS stride_flight_log stride_footsteps)
stride_library(stride_drive FOLDER drive LINKS stride_robot absl::time)
set(installed stride_policy_proto stride_base stride_lanes stride_expression stride_policy
  stride_footsteps stride_flight_log stride_robot stride_drive)

if(STRIDE_ONLINE)
  stride_library(stride_robot_online FOLDER online LINKS stride_robot stride_rpc stride_serving_proto)
  list(APPEND installed stride_serving_proto stride_rpc stride_robot_online)
endif()

# Only so that the example is compiled and linted with the rest.
add_executable(my_robot examples/my_robot.cc)
target_link_libraries(my_robot PRIVATE stride_drive)

add_subdirectory(drivers)

# The CMake package: stride::robot, stride::drive, and stride::robot_online if it was built.
foreach(target IN LISTS installed)
  string(REPLACE "stride_" "" name ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(${target} INTERFACE cxx_std_20)
endforeach()
install(TARGETS ${installed} EXPORT stride COMPONENT robot INCLUDES DESTINATION include/stride)
install(EXPORT stride NAMESPACE stride:: FILE strideTargets.cmake DESTINATION lib/cmake/stride COMPONENT robot)
configure_file(strideConfig.cmake.in strideConfig.cmake @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/strideConfig.cmake DESTINATION lib/cmake/stride COMPONENT robot)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/common ${PROJECT_SOURCE_DIR}/deploy DESTINATION include/stride
  COMPONENT robot FILES_MATCHING PATTERN "*.h" PATTERN task EXCLUDE PATTERN "*-inl.h" EXCLUDE PATTERN examples EXCLUDE
  PATTERN drivers EXCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/generated/stride/v1/policy.pb.h DESTINATION include/stride/stride/v1 COMPONENT robot)
if(NOT STRIDE_STATUS_MACROS)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/cmake/older_abseil/absl DESTINATION include/stride COMPONENT robot)
endif()
