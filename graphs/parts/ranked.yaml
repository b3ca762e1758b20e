# yaml-language-server: $schema=../../schemas/graph.schema.json
# One ranking per method, and its first k features for k in steps.
params:
  of:
  rows:
  methods:
  most:
  step:
  estimator: quantile
  bins: 8

output: best
nodes:
  ranking:
    {type: mi_rank, in: $of, rows: $rows, method: $method, count: $most, estimator: $estimator, bins: $bins,
     each: {method: $methods}}
  top:  {type: take, in: $of, ranking: ranking, count: $most, cache: true}
  best: {type: take, in: top, count: $k, each: {k: {from: $step, to: $most, step: $step}}}
