"""The Model Context Protocol, both ways: a client of other servers, and ibid's own server."""
