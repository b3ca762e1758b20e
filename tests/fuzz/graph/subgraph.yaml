
nodes:
  source: {type: toy_source}
  pairs: {type: toy_pairs, in: source}
  part: {type: subgraph, file: part.yaml, of: source, by: 4}
  gap: {type: toy_difference, in: part, rows: pairs}
  own: {type: toy_self_center, in: part.first}
  given: {type: fitted, like: toy_mean}
  all: {type: toy_collect, in: [gap, own]}
#part
params: {of: , by: 1}
output: second
nodes:
  first: {type: toy_add, in: $of, amount: $by, bonus: 'a$$b'}
  second: {type: toy_sum, in: [first, $of]}
