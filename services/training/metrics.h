// What each service tells Prometheus. The registry must outlive all of these.
#ifndef STRIDE_SERVICES_TRAINING_METRICS_H_
#define STRIDE_SERVICES_TRAINING_METRICS_H_

#include <memory>

#include "learner/trainer.h"
#include "prometheus/registry.h"
#include "services/serving/policy_service.h"
#include "services/training/actor_client.h"
#include "services/training/rollout_service.h"

namespace stride {

// Its other arguments must outlive it too.
std::unique_ptr<TrainingObserver> LearnerMetrics(prometheus::Registry& registry,
                                                 const v1::Checkpoint& state, int64_t last_update,
                                                 const WorkExchange& exchange,
                                                 const RolloutService& rollouts);
std::unique_ptr<ServingObserver> ServingMetrics(prometheus::Registry& registry);
void AddActorMetrics(prometheus::Registry& registry, ActorHooks* hooks);

}  // namespace stride

#endif  // STRIDE_SERVICES_TRAINING_METRICS_H_
