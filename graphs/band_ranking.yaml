# yaml-language-server: $schema=../schemas/graph.schema.json
# Figures 2 to 4 of the wavelet paper: entropy distributions, the tree of chosen bands, and KLD per band and dataset. The
# bands are ranked on the training people alone.
#
#   morphflow run band_ranking manifest=A.csv,B.csv [wavelet=db4]
params:
  manifest:
  eyes: mtcnn
  wavelet: haar
  bands: 22
  seed: 1

nodes:
  corpus: {type: manifest, path: $manifest}
  split:  {type: subject_split, in: corpus, train: 0.5, seed: $seed}
  eyes:   {type: find_eyes, in: corpus, detector: $eyes}
  colour: {type: align, in: corpus, eyes: eyes, size: [160, 160]}
  gray:   {type: grayscale, in: colour}
  ranked: {type: subgraph, file: parts/ranked_bands.yaml, gray: gray, rows: split.train, wavelet: $wavelet, count: $bands}
  list:   {type: export, in: ranked, file: ranking.csv}
