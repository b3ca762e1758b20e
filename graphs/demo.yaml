# The detectors of handcrafted.yaml on faces that the program draws and morphs. It needs no download.
params:
  people: 100
  folds: 1
  seed: 1

nodes:
  drawn: {type: drawn_faces, people: $people, seed: $seed}
  made:  {type: morph, in: drawn, partners: 3, size: [288, 360], eye_share: 0.27, seed: $seed}
  main:
    {type: subgraph, file: parts/handcrafted_detectors.yaml, photos: made, eyes: landmarks, folds: $folds,
     wavelet: haar, trees: 300, seed: $seed}
