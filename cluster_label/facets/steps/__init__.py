"""The steps from hits to labelled clusters: features, weights, clusters and labels."""
