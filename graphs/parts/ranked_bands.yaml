# yaml-language-server: $schema=../../schemas/graph.schema.json
# The 48 wavelet bands of grey faces, ranked by how far morphing moves their entropies, with the figures of that ranking.
params:
  gray:
  rows:
  wavelet:
  count:

output: ranking
nodes:
  bands:   {type: dwt, in: $gray, wavelet: $wavelet, levels: 3}
  entropy: {type: entropy, in: bands}
  ranking: {type: kld_rank, in: entropy, rows: $rows, per: dataset}
  tree:    {type: band_tree, in: ranking, count: $count}
  spread:  {type: entropy_distributions, in: entropy, ranking: ranking, rows: $rows}
