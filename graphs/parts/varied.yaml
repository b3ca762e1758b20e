# yaml-language-server: $schema=../../schemas/graph.schema.json
# Aligned faces as other cameras and files might show them.
params:
  faces:
  cameras:             # the shares of the faces that each step changes
  files:
  small_files:
  each_epoch:
  seed:

output: shrunk
nodes:
  shot: {type: camera, in: $faces, share: $cameras, each_epoch: $each_epoch, seed: $seed}
  # JPEG smooths the faint skin of a soft camera away, and a network that has not seen this takes it for morphing.
  stored: {type: resave, in: shot, share: $files, each_epoch: $each_epoch, seed: $seed}
  shrunk:
    {type: resave, in: stored, scale: 0.35, up_to: 0.9, least_quality: 40, most_quality: 90, share: $small_files,
     each_epoch: $each_epoch, seed: 1$seed}
