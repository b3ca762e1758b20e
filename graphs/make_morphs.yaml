# yaml-language-server: $schema=../schemas/graph.schema.json
# Makes a corpus of morphs, documents and live photos, with a manifest.csv.
#
#   morphflow run make_morphs                     from London
#   morphflow run make_morphs faces=canada
#   morphflow run make_morphs manifest=mine.csv   from any bona fide photos
params:
  manifest: []
  faces: london
  landmarks: dlib68    # the model for photos without a landmark file
  tools: [blend, splice, retouched]    # or spline
  partners: 5
  size: [900, 900]
  eye_share: 0.18      # of the width
  quality: 92
  bytes: 0             # the most that a file may have, if not 0
  seed: 1

nodes:
  photos: {type: manifest, path: $manifest, fetched: $faces}
  points: {type: find_landmarks, in: photos, model: $landmarks}
  made:
    {type: morph, in: photos, landmarks: points, tools: $tools, partners: $partners, size: $size, eye_share: $eye_share,
     seed: $seed}
  files:  {type: encode_jpeg, in: made, quality: $quality, bytes: $bytes}
  corpus: {type: write_corpus, in: files}
