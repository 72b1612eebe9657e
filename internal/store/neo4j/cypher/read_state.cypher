MATCH (state:RippleState {namespace: $namespace}) WHERE $key IS NULL OR state.key = $key
RETURN state.key, state.value
