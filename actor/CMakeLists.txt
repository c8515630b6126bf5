stride_library(stride_actor
  SOURCES commands.cc critic_inputs.cc environment.cc gait_meter.cc plant.cc problem.cc
          randomization.cc read_truth.cc reward.cc reward_terms.cc robot_model.cc rollout.cc
          scene.cc simulator.cc walk_test.cc worker.cc
  LINKS stride_common mujoco::mujoco)
