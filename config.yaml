# Settings of `ripple serve` and of the commands that open a store, with their defaults.
# Each has a variable that wins over it: RIPPLE_STORE, RIPPLE_READ_TOKENS and so on.
# Keep passwords and tokens in variables. See docs/configuration.md.

# An SQLite file, or a neo4j://, neo4j+s:// or bolt:// URL.
store: .ripple/ripple.db

# Without read_tokens or write_tokens, the server generates a read token and accepts no upload.
listen: 127.0.0.1:8080

request_timeout: 30s
upload_timeout: 5m
log_level: info
