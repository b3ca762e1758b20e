# yaml-language-server: $schema=../../schemas/graph.schema.json
# Pairs of a document and a live photo, split by person, and faces of 160 x 160 as the wavelet paper has them.
params:
  manifest:
  train:
  test:
  folds:
  eyes:
  equalise:
  seed:
  validation: 0        # of the people who are not tested

nodes:
  corpus:     {type: manifest, path: $manifest, train: $train, test: $test}
  pairs:      {type: pair, in: corpus}
  split:      {type: subject_split, in: pairs, train: 0.5, validation: $validation, folds: $folds, seed: $seed}
  trained_on: {type: documents, in: split.train}
  photos:     {type: subgraph, file: audited.yaml, photos: corpus, eyes: $eyes, equalise: $equalise}
  colour:     {type: align, in: photos, eyes: photos.eyes, size: [160, 160]}
  gray:       {type: grayscale, in: colour}
