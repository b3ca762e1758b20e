# yaml-language-server: $schema=../schemas/graph.schema.json
# Figure 7 of the feature-selection paper: six kinds of classifier on the same features, trained on all morph tools. C is
# chosen on validation people.
#
#   morphflow run mi_classifiers manifest=A.csv [detector=hog] [classifier=svm_rbf]
params:
  manifest: []
  train: []
  test: []
  folds: 1
  eyes: yunet
  equalise: false
  per: tool
  costs: [0.001, 0.01, 0.1, 1, 10, 100]
  trees: 300
  seed: 1

nodes:
  data:
    {type: subgraph, file: parts/paper_features.yaml, manifest: $manifest, train: $train, test: $test, folds: $folds,
     eyes: $eyes, equalise: $equalise, seed: $seed}
  features: {type: cases, axis: detector, of: {hog: data.hog, ulbp: data.ulbp}}

  knn:      {type: knn, in: features, rows: data.split.train}
  tree:     {type: decision_tree, in: features, rows: data.split.train}
  forest:   {type: random_forest, in: features, rows: data.split.train, trees: $trees, seed: $seed}
  mlp:      {type: mlp, in: features, rows: data.split.train, seed: $seed}
  logistic: {type: logistic_regression, in: features, rows: data.split.train, C: $C, each: {C: $costs}}
  linear:   {type: svm, kernel: linear, in: features, rows: data.split.train, C: $C, each: {C: $costs}}
  rbf:      {type: svm, kernel: rbf, in: features, rows: data.split.train, C: $C, each: {C: $costs}}
  models:
    type: cases
    axis: classifier
    of: {knn: knn, logistic: logistic, svm_linear: linear, svm_rbf: rbf, tree: tree, forest: forest, mlp: mlp}

  scores:  {type: predict, in: features, model: models}
  winner:  {type: choose, in: scores, over: [C], rows: data.split.validation, by: d_eer}
  results: {type: metrics, in: winner, rows: data.split.test, per: $per, over: [test_fold]}
