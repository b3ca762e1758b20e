# yaml-language-server: $schema=../schemas/graph.schema.json
# The detectors of handcrafted.yaml as they would be deployed: with a threshold that is fixed on validation people.
#
#   morphflow run fixed_threshold train=A.csv test=B.csv [at=bpcer percent=5]
params:
  manifest: []
  train: []
  test: []
  folds: 1
  eyes: yunet
  equalise: false
  per: tool
  at: d_eer            # or apcer or bpcer, which is then at most `percent`
  percent: 5
  seed: 1

nodes:
  corpus: {type: manifest, path: $manifest, train: $train, test: $test}
  split:  {type: subject_split, in: corpus, train: 0.6, validation: 0.33, folds: $folds, seed: $seed}
  photos: {type: subgraph, file: parts/audited.yaml, photos: corpus, eyes: $eyes, equalise: $equalise}
  main:
    {type: subgraph, file: parts/handcrafted_detectors.yaml, photos: photos, eyes: photos.eyes, train: split.train,
     seed: $seed}
  fixed:   {type: threshold, in: main, rows: split.validation, at: $at, percent: $percent}
  results: {type: metrics, in: fixed, rows: split.test, per: $per, over: [test_fold]}
