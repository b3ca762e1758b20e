# Makes a corpus of morphs, documents and live photos, with a manifest.csv.
#
#   morphflow run graphs/make_morphs.yaml                     from London
#   morphflow run graphs/make_morphs.yaml faces=canada
#   morphflow run graphs/make_morphs.yaml manifest=mine.csv   from any bona fide photos with landmarks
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
