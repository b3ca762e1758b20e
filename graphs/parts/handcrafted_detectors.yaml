# yaml-language-server: $schema=../../schemas/graph.schema.json
# The scores of three detectors: each a selection of features and a random forest.
params:
  photos:
  eyes:                # a find_eyes node
  train:               # rows
  wavelet: haar
  trees: 300
  seed:

output: scores
nodes:
  gray: {type: grayscale, in: $photos}

  # The entropies of wavelet bands, chosen by KLD
  square:     {type: align, in: gray, eyes: $eyes, size: [160, 160], eye_distance: 68, eye_row: 60}
  bands:      {type: dwt, in: square, wavelet: $wavelet, levels: 3}
  entropy:    {type: entropy, in: bands}
  band_rank:  {type: kld_rank, in: entropy, rows: $train, per: dataset}
  best_bands: {type: take, in: entropy, ranking: band_rank, count: 22}

  # Texture and shape, chosen by conditional mutual information
  tall:      {type: align, in: gray, eyes: $eyes, size: [180, 240], eye_distance: 90, eye_row: 80}
  ulbp:      {type: ulbp, in: tall}
  ulbp_rank: {type: mi_rank, in: ulbp, rows: $train, method: cmim2, count: 200}
  best_ulbp: {type: take, in: ulbp, ranking: ulbp_rank, count: 200}
  hog:       {type: hog, in: tall}
  hog_rank:  {type: mi_rank, in: hog, rows: $train, method: cmim2, count: 500}
  best_hog:  {type: take, in: hog, ranking: hog_rank, count: 500}

  features: {type: cases, axis: detector, of: {bands: best_bands, ulbp: best_ulbp, hog: best_hog}}
  forest:   {type: random_forest, in: features, rows: $train, trees: $trees, seed: $seed}
  scores:   {type: predict, in: features, model: forest}
