# yaml-language-server: $schema=../../schemas/graph.schema.json
# Photos with their eyes found, audited for shortcuts as they were read, and then equalised if that is asked for.
params:
  photos:
  eyes:
  equalise:

output: even
nodes:
  eyes:      {type: find_eyes, in: $photos, detector: $eyes}
  even:      {type: equalise, in: $photos, eyes: eyes, enabled: $equalise}
  traits:    {type: file_traits, in: $photos}
  shortcuts: {type: shortcuts, in: traits}
  audit:     {type: audit, in: shortcuts}
