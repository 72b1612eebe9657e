MATCH (store:RippleStore {name: 'ripple'}) WHERE store.format < $format
SET store.format = $format
