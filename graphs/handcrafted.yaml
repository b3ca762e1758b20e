# yaml-language-server: $schema=../schemas/graph.schema.json
# Three single-image detectors, each a selection of handcrafted features and a random forest.
#
#   morphflow run handcrafted manifest=A.csv [folds=5] [detector=hog]
#   morphflow run handcrafted train=A.csv test=B.csv,C.csv
params:
  manifest: []
  train: []
  test: []
  folds: 1
  eyes: yunet          # or landmarks, for the manifest's landmark files
  equalise: false
  per: tool
  wavelet: haar
  trees: 300
  seed: 1

nodes:
  corpus: {type: manifest, path: $manifest, train: $train, test: $test}
  split:  {type: subject_split, in: corpus, train: 0.6, folds: $folds, seed: $seed}
  photos: {type: subgraph, file: parts/audited.yaml, photos: corpus, eyes: $eyes, equalise: $equalise}
  main:
    {type: subgraph, file: parts/handcrafted_detectors.yaml, photos: photos, eyes: photos.eyes, train: split.train,
     wavelet: $wavelet, trees: $trees, seed: $seed}
  results: {type: metrics, in: main, rows: split.test, per: $per, over: [test_fold]}
