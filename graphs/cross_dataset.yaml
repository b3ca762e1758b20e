# yaml-language-server: $schema=../schemas/graph.schema.json
# Trains on one dataset and on all, and tests on each, with and without feature selection.
#
#   morphflow run cross_dataset manifest=A.csv,B.csv [keep=others] [folds=5]
#   morphflow run cross_dataset train=A.csv test=B.csv,C.csv
params:
  manifest: []
  train: []
  test: []
  folds: 1
  eyes: yunet
  equalise: false
  per: tool
  keep: [one, all]     # others leaves each dataset out in turn
  methods: cmim2
  step: 100
  trees: 300
  seed: 1

nodes:
  data:
    {type: subgraph, file: parts/paper_features.yaml, manifest: $manifest, train: $train, test: $test, folds: $folds,
     eyes: $eyes, equalise: $equalise, seed: $seed}
  sets: {type: subgraph, file: parts/training_sets.yaml, split: data.split, by: dataset, keep: $keep}

  hog: &ranked
    {type: subgraph, file: parts/ranked.yaml, of: data.hog, most: 1000, rows: sets.train, methods: $methods, step: $step}
  ulbp: {<<: *ranked, of: data.ulbp, most: 400}

  all:      {type: cases, axis: detector, of: {hog: data.hog, ulbp: data.ulbp}}
  selected: {type: cases, axis: detector, of: {hog: hog, ulbp: ulbp}}
  tests:
    {type: subgraph, file: parts/selected_forests.yaml, all: all, selected: selected, sets: sets,
     test: data.split.test, per: $per, trees: $trees, seed: $seed}
