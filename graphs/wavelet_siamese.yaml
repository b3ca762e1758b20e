# yaml-language-server: $schema=../schemas/graph.schema.json
# Table 1 of the wavelet paper: a Siamese network on six kinds of input, trained on all datasets together and tested on
# each. Every one takes hours on a processor, so name the one you want.
#
#   morphflow run wavelet_siamese manifest=A.csv,B.csv [test=UNSEEN.csv] detector=bw22
#   morphflow run wavelet_siamese train=A.csv test=B.csv detector=bw22 weights=none epochs=20
params:
  manifest: []
  train: []
  test: []
  folds: 1
  eyes: mtcnn
  equalise: false
  per: [tool, contributor, attempt]
  wavelet: haar
  bands: 22
  weights: vggface2    # or a safetensors file, or none
  breadth: 1           # less than 1 makes a narrower network, with weights=none
  epochs: 150
  batch: 64
  batch_rgb66: 32
  rate: 0.0001
  dropout: 0.6
  save: none           # the detector to write to detector.h5
  device: auto
  precision: auto
  seed: 1

nodes:
  data:
    {type: subgraph, file: parts/paired_faces.yaml, manifest: $manifest, train: $train, test: $test, folds: $folds,
     eyes: $eyes, equalise: $equalise, seed: $seed, validation: 0.2}
  ranked:
    {type: subgraph, file: parts/ranked_bands.yaml, gray: data.gray, rows: data.trained_on, wavelet: $wavelet,
     count: $bands}

  colour:    {type: random_flip, in: data.colour, seed: $seed}
  gray:      {type: grayscale, in: colour}
  bw:        {type: planes, in: gray}
  rgb:       {type: planes, in: colour}
  bw_3:      {type: dwt, in: gray, wavelet: $wavelet, levels: 1}
  rgb_9:     {type: dwt, in: colour, wavelet: $wavelet, levels: 1}
  bw_no_ll:  {type: idwt, in: bw_3}
  rgb_no_ll: {type: idwt, in: rgb_9}
  bw_48:     {type: dwt, in: gray, wavelet: $wavelet, levels: 3}
  rgb_144:   {type: dwt, in: colour, wavelet: $wavelet, levels: 3}
  bw22:      {type: take, in: bw_48, ranking: ranked, count: $bands}
  rgb66:     {type: take, in: rgb_144, ranking: ranked, count: $bands}
  input:
    {type: cases, axis: detector,
     of: {bw: bw, rgb: rgb, bw_no_ll: bw_no_ll, rgb_no_ll: rgb_no_ll, bw22: bw22, rgb66: rgb66}}

  start: {type: facenet, weights: $weights, breadth: $breadth, seed: $seed}
  network: &training
    {type: siamese, in: input, start: start, rows: data.split.train, validation: data.split.validation, batch: $batch,
     epochs: $epochs, rate: $rate, dropout: $dropout, device: $device, precision: $precision, seed: $seed}
  wide_network: {<<: *training, in: rgb66, batch: $batch_rgb66}
  trained:
    {type: cases, axis: detector,
     of: {bw: network, rgb: network, bw_no_ll: network, rgb_no_ll: network, bw22: network, rgb66: wide_network}}

  embeddings: {type: embed, in: input, network: trained, device: $device, precision: $precision}
  scores:     {type: distance, in: embeddings, rows: data.pairs, scale: 0.5}
  results:    {type: metrics, in: scores, rows: data.split.test, per: $per, over: [test_fold]}

  point:   {type: operating_point, validation: scores, rows: data.split.validation}
  verdict: {type: threshold, in: scores, fitted: point}
  saved:   {type: save, in: verdict, rows: data.split.test, over: [detector], of: $save, when: $save}
