# yaml-language-server: $schema=../schemas/graph.schema.json
# The single-image detector to deploy. It is tested, and saved as detector.h5 for `morphflow score`.
#
#   morphflow run best_single manifest=A.csv [folds=5 keep=others]
#   morphflow run best_single train=A.csv test=B.csv,C.csv
params:
  manifest: []
  train: []
  test: []
  folds: 1
  eyes: mtcnn
  equalise: false
  per: tool
  keep: whole          # others leaves each morph tool out in turn
  examples: 3000       # of each class, made from the training photos
  epochs: 80
  at: bpcer            # which is then at most `percent`; or apcer, or d_eer
  percent: 1
  varied: 600          # 0 fits the threshold to the training photos' own camera and files
  seed: 1

nodes:
  corpus: {type: manifest, path: $manifest, train: $train, test: $test}
  split:  {type: subject_split, in: corpus, train: 0.6, folds: $folds, seed: $seed}
  tools:  {type: folds, in: split.train, by: tool, keep: $keep, axis: train_tool}
  inner:  {type: subject_split, in: tools, folds: 4, axis: inner_fold, quiet: true, seed: $seed}
  photos: {type: subgraph, file: parts/audited.yaml, photos: corpus, eyes: $eyes, equalise: $equalise}
  patches:
    {type: subgraph, file: parts/patch_detector.yaml, photos: photos, eyes: photos.eyes, documents: split.train,
     train: inner.train, examples: $examples, epochs: $epochs, seed: $seed}
  verdict:
    {type: calibrate, in: patches, rows: inner.test, over: [inner_fold], varied: $varied, at: $at, percent: $percent}
  results: {type: metrics, in: verdict, rows: split.test, per: $per, over: [test_fold]}
  saved:   {type: save, in: verdict, rows: split.test, least_eye_distance: 50}
