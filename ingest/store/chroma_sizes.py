"""How many vectors Chroma is given at a time."""

SHARD_VECTORS = 2**15
"""The most that embedded Chroma builds into one graph."""
SERVER_VECTORS = 2**12
"""About how many one step writes to a server."""
