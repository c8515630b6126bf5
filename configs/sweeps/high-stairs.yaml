# Are 0.3 m stairs learnt without a curriculum?
task: jvrc1-stairs
seeds: [1]
test: {rise_m: 0.3}
variants:
  curriculum: {}
  none: {curricula.rise.enabled: false}
