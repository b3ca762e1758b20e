# yaml-language-server: $schema=../schemas/graph.schema.json
# Tables VI to XI and figures 3, 4 and 8 to 14 of the feature-selection paper: each kind of feature ranked by each method
# on each morph tool, with the count chosen on validation people.
#
#   morphflow run mi_selection manifest=A.csv [detector=hog] [method=cmim2] [keep=others]
params:
  manifest: []
  train: []
  test: []
  folds: 1
  eyes: yunet
  equalise: false
  per: tool
  keep: one            # or others, or all
  methods: [mrmr_mid, nmifs, cmim, cmim2]
  estimator: quantile
  bins: 8
  step: 100
  most_intensity: 5000
  most_hog: 1000
  most_ulbp: 400
  examples: 0          # single faces to show as HOG
  trees: 300
  seed: 1

nodes:
  data:
    {type: subgraph, file: parts/paper_features.yaml, manifest: $manifest, train: $train, test: $test, folds: $folds,
     eyes: $eyes, equalise: $equalise, seed: $seed}
  sets: {type: subgraph, file: parts/training_sets.yaml, split: data.split, by: tool, keep: $keep}

  intensity: &ranked
    {type: subgraph, file: parts/ranked.yaml, of: data.intensity, most: $most_intensity, rows: sets.train,
     methods: $methods, step: $step, estimator: $estimator, bins: $bins}
  hog:  {<<: *ranked, of: data.hog, most: $most_hog}
  ulbp: {<<: *ranked, of: data.ulbp, most: $most_ulbp}

  all:      {type: cases, axis: detector, of: {intensity: data.intensity, hog: data.hog, ulbp: data.ulbp}}
  selected: {type: cases, axis: detector, of: {intensity: intensity, hog: hog, ulbp: ulbp}}
  tests:
    {type: subgraph, file: parts/selected_forests.yaml, all: all, selected: selected, sets: sets,
     test: data.split.test, per: $per, trees: $trees, seed: $seed}

  mean:     {type: mean_face, in: data.face, rows: data.split.train}
  alone:    {type: score_rank, in: data.intensity, rows: data.split.train, method: $score,
             each: {score: [f_statistic, logistic, mi]}}
  heat:     {type: feature_map, in: alone, face: mean, style: heat}
  rankings: {type: cases, axis: detector, of: {intensity: intensity.ranking, hog: hog.ranking}}
  places:   {type: feature_map, in: rankings, face: mean, style: tiers}
  glyphs:   {type: hog_picture, in: data.hog, faces: data.face, rows: data.split.train, examples: $examples}
