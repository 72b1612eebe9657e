CREATE (:RippleGeneration {
  generation: $generation, system: $system, derivation: $derivation, state: 'draft',
  seq: 0, tick: 0, mark: 0, head: [0, 0, 0], written: timestamp()
})
