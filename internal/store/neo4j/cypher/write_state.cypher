MERGE (state:RippleState {namespace: $namespace, key: $key})
SET state.value = $value
