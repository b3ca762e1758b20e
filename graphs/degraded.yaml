# yaml-language-server: $schema=../schemas/graph.schema.json
# The detectors of handcrafted.yaml, trained on clean photos and tested on photos that documents have spoilt.
#
#   morphflow run degraded manifest=A.csv [condition=jpeg,print_scan] [detector=hog]
params:
  manifest: []
  train: []
  test: []
  folds: 1
  eyes: yunet
  equalise: false
  per: tool
  seed: 1

nodes:
  corpus: {type: manifest, path: $manifest, train: $train, test: $test}
  split:  {type: subject_split, in: corpus, train: 0.6, folds: $folds, seed: $seed}
  photos: {type: subgraph, file: parts/audited.yaml, photos: corpus, eyes: $eyes, equalise: $equalise}

  jpeg:       {type: jpeg, in: photos, only: split.test, quality: 50}
  jpeg2000:   {type: jpeg2000, in: photos, only: split.test, quality: 50, bytes: 15360}
  resize:     {type: resize, in: photos, only: split.test, height: 300, restore: true}
  blur:       {type: blur, in: photos, only: split.test, sigma: 1.5}
  noise:      {type: noise, in: photos, only: split.test, sigma: 5, seed: $seed}
  print_scan: {type: print_scan, in: photos, only: split.test, seed: $seed}
  spoilt:
    type: cases
    axis: condition
    of: {clean: photos, jpeg: jpeg, jpeg2000: jpeg2000, resize: resize, blur: blur, noise: noise, print_scan: print_scan}

  main:
    {type: subgraph, file: parts/handcrafted_detectors.yaml, photos: spoilt, eyes: photos.eyes, train: split.train,
     seed: $seed}
  results: {type: metrics, in: main, rows: split.test, per: $per, over: [test_fold]}
