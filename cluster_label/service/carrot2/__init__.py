"""Carrot2's two HTTP protocols on our API. docs/from-carrot2.md lists the differences."""
