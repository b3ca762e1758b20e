# yaml-language-server: $schema=../../schemas/graph.schema.json
# Tests random forests on all features, on each count of selected ones, and on the count that validation people choose.
params:
  all:
  selected:
  sets:                # a training_sets.yaml
  test:
  per:
  trees:
  seed:

nodes:
  whole_forest: {type: random_forest, in: $all, rows: $sets.train, trees: $trees, seed: $seed}
  whole_scores: {type: predict, in: $all, model: whole_forest}
  forest:       {type: random_forest, in: $selected, rows: $sets.train, trees: $trees, seed: $seed}
  scores:       {type: predict, in: $selected, model: forest}
  winner:       {type: choose, in: scores, over: [k], rows: $sets.validation, by: d_eer}
  compared:     {type: cases, axis: features, of: {all: whole_scores, chosen: winner, swept: scores}}
  results:      {type: metrics, in: compared, rows: $test, per: $per, over: [test_fold]}
