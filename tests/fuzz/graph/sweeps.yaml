base=7
params: {base: 5, amount: $base, list: [1, 2]}
nodes:
  source: {type: toy_source}
  side: {type: toy_side, in: source}
  groups: {type: toy_groups, in: source, axis: g}
  a: &add {type: toy_add, in: source, amount: $amount, cache: false}
  b: {<<: *add, amount: $k, each: {k: $list}}
  c: {type: cases, axis: way, of: {x: a, y: b}}
  d:
    type: toy_mean
    in: c
    rows: side.train
    draw: $n
    each: {n: {from: 1, to: 2, step: 1}}
  e: {type: toy_center, in: c, mean: d, rows: "side.test"}
  f: {type: toy_judge, in: [e], over: [k]}
