# yaml-language-server: $schema=../../schemas/graph.schema.json
# Scores by the texture of a face's patches. Each network learns from its own documents, as many cameras and files would
# show them.
params:
  photos:
  eyes:                # a find_eyes node
  documents:           # the rows that any network may learn from
  train:               # those of each network
  examples: 3000       # of each class
  cameras: 0.8         # the shares of the examples that each step of varied.yaml changes
  files: 0.95
  small_files: 0.35
  epochs: 80
  seed:

output: scores
nodes:
  face: {type: align, in: $photos, eyes: $eyes, size: [256, 288], eye_distance: 160, eye_row: 72}
  made: {type: examples, in: face, of: $documents, count: $examples, seed: $seed}
  spoilt: &varied
    {type: subgraph, file: varied.yaml, faces: made, cameras: $cameras, files: $files, small_files: $small_files,
     each_epoch: false, seed: $seed}
  seen:    {type: patch_statistics, in: spoilt}
  own:     {type: made_from, in: seen, of: $train}
  network: {type: patch_network, in: own, epochs: $epochs, seed: $seed}

  # Only a calibration sees these faces varied.
  shown:    {<<: *varied, faces: face, each_epoch: true}
  texture:  {type: patch_statistics, in: shown}
  evidence: {type: patch_evidence, in: texture, model: network}
  scores:   {type: mean_evidence, in: evidence}
