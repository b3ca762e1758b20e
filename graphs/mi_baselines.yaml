# yaml-language-server: $schema=../schemas/graph.schema.json
# Tables II to V of the feature-selection paper: a random forest on each kind of feature, without selection, trained on
# one morph tool, on all but one and on all, and tested on each.
#
#   morphflow run mi_baselines manifest=A.csv [detector=hog] [keep=one]
params:
  manifest: []
  train: []
  test: []
  folds: 1
  eyes: yunet
  equalise: false
  per: tool
  keep: [one, others, all]
  trees: 300
  seed: 1

nodes:
  data:
    {type: subgraph, file: parts/paper_features.yaml, manifest: $manifest, train: $train, test: $test, folds: $folds,
     eyes: $eyes, equalise: $equalise, seed: $seed, validation: 0}
  tools: {type: folds, in: data.split.train, by: tool, keep: $keep, axis: train_tool}

  one_radius: {type: ulbp, in: data.face, radii: $radius, each: {radius: {from: 1, to: 8, step: 1}}}
  vertical:   {type: ulbp, in: data.face, radii: 1, grid: [8, 1]}
  horizontal: {type: ulbp, in: data.face, radii: 1, grid: [1, 8]}
  fusion:     {type: concat, in: [data.intensity, data.hog, data.ulbp]}
  features:
    type: cases
    axis: detector
    of: {intensity: data.intensity, hog: data.hog, lbp: one_radius, ulbp: data.ulbp, ulbp_vertical: vertical,
         ulbp_horizontal: horizontal, fusion: fusion}

  forest:  {type: random_forest, in: features, rows: tools, trees: $trees, seed: $seed}
  scores:  {type: predict, in: features, model: forest, rows: data.split.test}
  results: {type: metrics, in: scores, per: $per, over: [test_fold]}
