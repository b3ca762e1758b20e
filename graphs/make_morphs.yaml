# yaml-language-server: $schema=../schemas/graph.schema.json
# Makes a corpus of morphs, documents and live photos, with a manifest.csv.
#
#   morphflow run make_morphs                     from London
#   morphflow run make_morphs faces=canada
#   morphflow run make_morphs manifest=mine.csv   from any bona fide photos with landmarks
params:
  manifest: []
  faces: london
  tools: [blend, splice, retouched]
  partners: 5
  size: [900, 900]
  quality: 92
  seed: 1

nodes:
  photos: {type: manifest, path: $manifest, fetched: $faces}
  made:   {type: morph, in: photos, tools: $tools, partners: $partners, size: $size, seed: $seed}
  files:  {type: encode_jpeg, in: made, quality: $quality}
  corpus: {type: write_corpus, in: files}
