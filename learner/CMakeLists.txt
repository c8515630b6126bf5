stride_library(stride_learner
  SOURCES advantages.cc batch.cc curriculum.cc evaluator.cc metrics_log.cc normalizer.cc
          result_check.cc run_folder.cc run_state.cc schedule.cc trainer.cc update_report.cc
          work_exchange.cc work_queue.cc
  LINKS stride_common absl::synchronization)
stride_optimize(batch.cc normalizer.cc result_check.cc)

# All that uses LibTorch.
add_library(stride_ppo STATIC actor_critic.cc compute.cc loss.cc mlp.cc optimizer.cc ppo.cc product_floor.cc
  products.cc thread_team.cc)
target_link_libraries(stride_ppo PUBLIC stride_learner PRIVATE torch DNNL::dnnl)
target_precompile_headers(stride_ppo PRIVATE ${STRIDE_COMMON_HEADERS} <ATen/core/Tensor.h>)
