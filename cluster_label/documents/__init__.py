"""An index of documents: what it stores for each, writing to it, and its query language."""
