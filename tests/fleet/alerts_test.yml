# For `promtool test rules`: each alert fires on its own fault, and none on a finished run.
rule_files: [../../k8s/base/monitoring/alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - {series: stride_progress_ratio, values: 0.5+0x20}
      - {series: stride_actors_connected, values: 0+0x20}
      - {series: stride_updates_total, values: 7+0x20}
      - {series: stride_reward, values: 20+0x5 3+0x15}
      - {series: stride_checkpoint_failures_total, values: 0+0x10 1+0x10}
      - {series: 'stride_serving_duration_seconds_bucket{le="0.005"}', values: 0+90x20}
      - {series: 'stride_serving_duration_seconds_bucket{le="0.1"}', values: 0+100x20}
      - {series: 'stride_serving_duration_seconds_bucket{le="+Inf"}', values: 0+100x20}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertstate="firing"})', eval_time: 15m, exp_samples: [{labels: "{}", value: 5}]}
  - interval: 1m
    input_series:
      - {series: stride_progress_ratio, values: 1+0x20}
      - {series: stride_actors_connected, values: 0+0x20}
      - {series: stride_updates_total, values: 7+0x20}
      - {series: stride_reward, values: -3+1x20}
      - {series: stride_checkpoint_failures_total, values: 0+0x20}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 15m, exp_samples: []}
