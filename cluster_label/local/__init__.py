"""The local node: installing, starting and locking it."""
