# The definitions that come with tinyxml2 would spoil the precompiled headers.
stride_library(stride_model FOLDER model
  LINKS stride_task stride_footsteps mujoco::mujoco
  PRIVATE_LINKS $<LINK_ONLY:tinyxml2::tinyxml2> $<LINK_ONLY:assimp::assimp> $<LINK_ONLY:Iconv::Iconv>)
stride_library(stride_physics FOLDER physics LINKS stride_model)
stride_library(stride_mujoco_engine FOLDER physics/mujoco LINKS stride_physics)
stride_library(stride_batched_engine FOLDER physics/batched LINKS stride_physics PRIVATE_LINKS hwy::hwy)
stride_library(stride_reference FOLDER reference LINKS stride_model)
stride_library(stride_commands FOLDER env/commands LINKS stride_model)
stride_library(stride_rewards FOLDER env/rewards LINKS stride_model)
stride_library(stride_env FOLDER env
  LINKS stride_commands stride_rewards stride_reference stride_mujoco_engine stride_batched_engine PRIVATE_LINKS hwy::hwy)
stride_optimize(env/motors.cc physics/batched/batched_engine.cc)
stride_library(stride_evaluation FOLDER evaluation LINKS stride_env)
stride_library(stride_actor FOLDER . LINKS stride_evaluation)
stride_library(stride_render FOLDER render LINKS stride_env glfw)
stride_library(stride_import GLUE FOLDER import
  LINKS stride_model PRIVATE_LINKS Eigen3::Eigen tinyxml2::tinyxml2 OWN_HEADERS <Eigen/Dense>)
stride_library(stride_motor_fit FOLDER identification
  LINKS stride_batched_engine PRIVATE_LINKS Eigen3::Eigen $<LINK_ONLY:tinyxml2::tinyxml2>)
