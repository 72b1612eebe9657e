MATCH (state:RippleState {namespace: $namespace, key: $key})
DELETE state
