"""Every number that the default method took from data. docs/methods.md says from which, and how.

A feature's weight is a product of factors: e to the power of (a number below) x (a trait of the feature).
`traits.py` defines the traits. So 0 means no effect, and 0.7 doubles the weight where the trait is 1. Where
the trait is a logarithm, the number is a power.
"""

# How much a mention counts: 1, and these on top.
IN_TITLE = 1.0
AT_START = 1.0  # a text names its subject first
START_FADES_OVER = 40  # characters

CLUSTERING = {
    "log_rarity_in_hits": 0.65,
    "log_rarity_in_index": 0.35,
    "log_topicality": 0.5,
    "compound": -0.5,  # its words count on their own too
    "whole": 0.16,
    "proper": 0.26,
}

LABELS = {
    "log_length": 1.0,
    "log_topicality": 0.5,
    "proper": 0.6,
    "awkward": -0.9,
    "cut_name": -1.5,
    "holds_query": 0.35,
}

HUB_DAMPING = 0.15  # the power by which hits that resemble everything, and so chain clusters, count less
CUT = 0.56  # the tree is cut at this many times the root of the hits' mean similarity
ENGLISH_CUT = 0.5  # times that, for English: texts on one subject share fewer words

# Of more than 1,000 hits:
LEAST_LINK = 0.08  # the cosine of two neighbours
RESOLUTION = 1.3  # of the communities
