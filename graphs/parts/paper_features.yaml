# yaml-language-server: $schema=../../schemas/graph.schema.json
# Photos split by person, and the features of the feature-selection paper on grey faces of 180 x 240.
params:
  manifest:
  train:
  test:
  folds:
  eyes:
  equalise:
  seed:
  validation: 0.33     # of the people who are not tested

nodes:
  corpus:    {type: manifest, path: $manifest, train: $train, test: $test}
  split:     {type: subject_split, in: corpus, train: 0.6, validation: $validation, folds: $folds, seed: $seed}
  photos:    {type: subgraph, file: audited.yaml, photos: corpus, eyes: $eyes, equalise: $equalise}
  gray:      {type: grayscale, in: photos}
  face:      {type: align, in: gray, eyes: photos.eyes, size: [180, 240], eye_distance: 90, eye_row: 80}
  intensity: {type: intensity, in: face, cache: true}
  hog:       {type: hog, in: face}
  ulbp:      {type: ulbp, in: face}
