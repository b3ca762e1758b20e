# Three single-image detectors, each a selection of handcrafted features and a random forest.
#
#   morphflow run graphs/handcrafted.yaml manifest=A.csv [folds=5] [detector=hog]
#   morphflow run graphs/handcrafted.yaml train=A.csv test=B.csv,C.csv
params:
  manifest: []
  train: []
  test: []
  folds: 1
  eyes: yunet          # or landmarks, for the manifest's landmark files
  wavelet: haar
  trees: 300
  seed: 1

nodes:
  corpus: {type: manifest, path: $manifest, train: $train, test: $test}
  main:
    {type: subgraph, file: parts/handcrafted_detectors.yaml, photos: corpus, eyes: $eyes, folds: $folds,
     wavelet: $wavelet, trees: $trees, seed: $seed}
