groups:
  - name: stride
    rules:
      - alert: StrideNoActors
        expr: stride_actors_connected == 0 and stride_progress_ratio < 1
        for: 2m
        labels: {severity: warning}
        annotations: {summary: The learner has no actors.}
      - alert: StrideStalled
        expr: (increase(stride_updates_total[5m]) == 0 and stride_progress_ratio < 1) or up{job="learner"} == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: Training has made no update for minutes.}
      - alert: StrideRewardCollapsed
        expr: >-
          max_over_time(stride_reward[30m]) - avg_over_time(stride_reward[2m])
          > 0.5 * abs(max_over_time(stride_reward[30m])) and stride_progress_ratio < 1
        for: 3m
        labels: {severity: warning}
        annotations: {summary: The reward has lost half of its recent best.}
      - alert: StrideCheckpointFailing
        expr: increase(stride_checkpoint_failures_total[15m]) > 0
        labels: {severity: critical}
        annotations: {summary: A checkpoint could not be written. The disk may be full.}
      - alert: StrideServingSlow
        expr: histogram_quantile(0.99, rate(stride_serving_duration_seconds_bucket[2m])) > 0.005
        for: 1m
        labels: {severity: critical}
        annotations: {summary: One control request in a hundred takes over 5 ms.}
