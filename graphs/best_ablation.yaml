# yaml-language-server: $schema=../schemas/graph.schema.json
# What each part of best_single.yaml is worth. It uses the training side's people alone, in three folds, and no network
# sees the tool `unseen`.
#
#   morphflow run best_ablation manifest=A.csv [detector=whole,no_cameras]
#   morphflow metrics results/best_ablation/scores.csv --compare
params:
  manifest:
  unseen: retouched
  eyes: mtcnn
  examples: 1500
  epochs: 120
  seed: 1

nodes:
  corpus: {type: manifest, path: $manifest}
  people: {type: subject_split, in: corpus, train: 0.6, quiet: true, seed: $seed}
  split:  {type: subject_split, in: people.train, folds: 3, seed: $seed}
  train:  {type: filter, in: split.train, unless: {tool: $unseen}}
  eyes:   {type: find_eyes, in: corpus, detector: $eyes}

  whole: &whole
    {type: subgraph, file: parts/patch_detector.yaml, photos: corpus, eyes: eyes, documents: train, train: train,
     examples: $examples, epochs: $epochs, seed: $seed}
  no_cameras: {<<: *whole, cameras: 0}
  no_files:   {<<: *whole, files: 0}
  no_small:   {<<: *whole, small_files: 0}
  one_by_one: {type: patch_network, in: whole.own, epochs: $epochs, bag: 1, seed: $seed}
  networks:
    type: cases
    axis: detector
    of: {whole: whole.network, no_cameras: no_cameras.network, no_files: no_files.network,
         no_small_files: no_small.network, no_bags: one_by_one}

  shot:   {type: camera, in: whole.face, seed: 2$seed}
  camera: {type: resave, in: shot, least_quality: 90, most_quality: 90, seed: 2$seed}
  chip:   {type: resave, in: whole.face, scale: 0.64, least_quality: 50, most_quality: 50, seed: 2$seed}
  faces:  {type: cases, axis: condition, of: {clean: whole.face, camera: camera, chip: chip}}

  texture:  {type: patch_statistics, in: faces}
  evidence: {type: patch_evidence, in: texture, model: networks}
  scores:   {type: mean_evidence, in: evidence}
  results:  {type: metrics, in: scores, rows: split.test, over: [test_fold]}
