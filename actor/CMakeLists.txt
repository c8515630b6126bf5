stride_library(stride_actor
  SOURCES commands.cc critic_inputs.cc environment.cc gait_analyzer.cc gait_meter.cc plant.cc problem.cc
          randomization.cc read_truth.cc replay.cc reward.cc reward_terms.cc robot_model.cc rollout.cc
          scene.cc simulator.cc task_review.cc terrain.cc walk_test.cc worker.cc
          footsteps/course.cc footsteps/modes.cc footsteps/plan_meter.cc footsteps/stairs.cc
          reference/compass_cycles.cc reference/compass_gait.cc reference/joint_cycles.cc
  LINKS stride_common mujoco::mujoco)

stride_library(stride_viewer SOURCES viewer.cc LINKS stride_actor glfw)

add_library(stride_import STATIC
  import/anatomy.cc import/crouch.cc import/description.cc import/import.cc import/mjcf_reader.cc
  import/mjcf_writer.cc import/robot_file.cc import/shapes.cc import/urdf_reader.cc)
target_link_libraries(stride_import PUBLIC stride_actor PRIVATE Eigen3::Eigen tinyxml2::tinyxml2)
target_compile_options(stride_import PRIVATE -Og)
target_precompile_headers(stride_import PRIVATE ${STRIDE_COMMON_HEADERS} <Eigen/Dense>)
