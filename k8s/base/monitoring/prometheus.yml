global: {scrape_interval: 10s, evaluation_interval: 10s}
rule_files: [alerts.yml]
scrape_configs:
  - job_name: learner
    static_configs: [{targets: ["learner:9600"]}]
  - job_name: server
    static_configs: [{targets: ["server:9600"]}]
  - job_name: actor
    dns_sd_configs: [{names: [actor], type: A, port: 9600}]
