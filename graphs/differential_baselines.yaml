# yaml-language-server: $schema=../schemas/graph.schema.json
# Table 2 of the wavelet paper: the difference between a document's descriptors and the live photo's into an SVM, and
# FaceNet's distance without training. `embedding` does the former with a face recognition model.
#
#   morphflow run differential_baselines manifest=A.csv,B.csv [test=UNSEEN.csv] [detector=lbp,bsif]
#   morphflow run differential_baselines manifest=A.csv model=arcface.onnx mean=127.5 scale=0.00784
params:
  manifest: []
  train: []
  test: []
  folds: 1
  eyes: mtcnn
  equalise: false
  per: [tool, contributor, attempt]
  filters: []          # a file of BSIF filters; without one, they are learned
  weights: vggface2
  model: sface
  mean: 0
  scale: 1
  device: auto
  seed: 1

nodes:
  data:
    {type: subgraph, file: parts/paired_faces.yaml, manifest: $manifest, train: $train, test: $test, folds: $folds,
     eyes: $eyes, equalise: $equalise, seed: $seed}

  lbp:     {type: ulbp, in: data.gray, radii: 1, grid: [4, 4]}
  filters: {type: bsif_filters, in: data.gray, rows: data.trained_on, file: $filters, seed: $seed}
  bsif:    {type: bsif, in: data.gray, filters: filters, grid: [4, 4]}
  sift:    {type: sift, in: data.gray}
  surf:    {type: surf, in: data.gray}
  small:   {type: align, in: data.photos, eyes: data.photos.eyes, size: [112, 112], eye_distance: 35, eye_row: 52}
  vector:  {type: onnx_embed, in: small, model: $model, mean: $mean, scale: $scale}

  features: {type: cases, axis: detector, of: {lbp: lbp, bsif: bsif, sift: sift, surf: surf, embedding: vector}}
  change:   {type: difference, in: features, rows: data.pairs}
  svm:      {type: svm, in: change, rows: data.split.train, kernel: rbf}
  judged:   {type: predict, in: change, model: svm, rows: data.split.test}

  facenet:  {type: facenet, weights: $weights, seed: $seed}
  rgb:      {type: planes, in: data.colour}
  identity: {type: embed, in: rgb, network: facenet, device: $device}
  apart:    {type: distance, in: identity, rows: data.split.test}

  scores:
    {type: cases, axis: detector,
     of: {lbp: judged, bsif: judged, sift: judged, surf: judged, facenet: apart, embedding: judged}}
  results: {type: metrics, in: scores, per: $per, over: [test_fold]}
