# yaml-language-server: $schema=../../schemas/graph.schema.json
# An axis train_COLUMN of training sets. Each is validated on its own tools or datasets only, so that no choice sees
# those that it is meant to meet first in the test.
params:
  split:
  by:
  keep:

nodes:
  train:      {type: folds, in: $split.train, by: $by, keep: $keep, axis: train_$by}
  validation: {type: folds, in: $split.validation, values_of: $split.train, by: $by, keep: $keep, axis: train_$by}
