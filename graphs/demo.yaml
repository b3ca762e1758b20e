# yaml-language-server: $schema=../schemas/graph.schema.json
# The detectors of handcrafted.yaml on faces that the program draws and morphs. It needs no download.
params:
  people: 100
  folds: 1
  equalise: false
  seed: 1

nodes:
  drawn:  {type: drawn_faces, people: $people, seed: $seed}
  made:   {type: morph, in: drawn, partners: 3, size: [288, 360], eye_share: 0.27, seed: $seed}
  split:  {type: subject_split, in: made, train: 0.6, folds: $folds, seed: $seed}
  photos: {type: subgraph, file: parts/audited.yaml, photos: made, eyes: landmarks, equalise: $equalise}
  main:
    {type: subgraph, file: parts/handcrafted_detectors.yaml, photos: photos, eyes: photos.eyes, train: split.train,
     seed: $seed}
  results: {type: metrics, in: main, rows: split.test, over: [test_fold]}
