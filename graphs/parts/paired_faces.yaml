# Pairs of a document and a live photo, split by person, and faces of 160 x 160 as the wavelet paper has them.
params:
  manifest:
  train:
  test:
  folds:
  eyes:
  seed:
  validation: 0        # of the people who are not tested

nodes:
  corpus:     {type: manifest, path: $manifest, train: $train, test: $test}
  pairs:      {type: pair, in: corpus}
  split:      {type: subject_split, in: pairs, train: 0.5, validation: $validation, folds: $folds, seed: $seed}
  trained_on: {type: documents, in: split.train}
  eyes:       {type: find_eyes, in: corpus, detector: $eyes}
  colour:     {type: align, in: corpus, eyes: eyes, size: [160, 160]}
  gray:       {type: grayscale, in: colour}
