# yaml-language-server: $schema=../schemas/graph.schema.json
# Three single-image detectors, each a selection of handcrafted features and a random forest.
#
#   morphflow run handcrafted manifest=A.csv [folds=5] [detector=hog] [save=hog]
#   morphflow run handcrafted train=A.csv test=B.csv,C.csv
params:
  manifest: []
  train: []
  test: []
  folds: 1
  eyes: yunet          # or landmarks, for the manifest's landmark files
  equalise: false
  per: tool
  keep: whole          # others leaves each morph tool out in turn
  save: none           # the detector to write to detector.h5
  wavelet: haar
  trees: 300
  seed: 1

nodes:
  corpus: {type: manifest, path: $manifest, train: $train, test: $test}
  split:  {type: subject_split, in: corpus, train: 0.6, folds: $folds, seed: $seed}
  photos: {type: subgraph, file: parts/audited.yaml, photos: corpus, eyes: $eyes, equalise: $equalise}
  tools:  {type: folds, in: split.train, by: tool, keep: $keep, axis: train_tool}
  main: &detectors
    {type: subgraph, file: parts/handcrafted_detectors.yaml, photos: photos, eyes: photos.eyes, train: tools,
     wavelet: $wavelet, trees: $trees, seed: $seed}
  results: {type: metrics, in: main, rows: split.test, per: $per, over: [test_fold]}

  # The threshold comes from the same detectors, each trained without some of the training people.
  inner:   {type: subject_split, in: tools, folds: 4, axis: inner_fold, quiet: true, seed: $seed}
  partial: {<<: *detectors, train: inner.train}
  point:   {type: operating_point, in: partial, rows: inner.test, over: [inner_fold]}
  verdict: {type: threshold, in: main, fitted: point}
  saved:   {type: save, in: verdict, rows: split.test, over: [detector], of: $save, when: $save}
