format: ess/23
system: atlas
version: v1
summary: The public map of Pedal's stations.

domains:
  - atlas.map
