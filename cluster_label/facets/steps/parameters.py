"""Every number that the default method took from data. docs/methods.md says from which, and how.

A feature's weight is a product of factors: e to the power of (a number below) x (a trait of the feature).
`traits.py` defines the traits. So 0 means no effect, and 0.7 doubles the weight where the trait is 1. Where
the trait is a logarithm, the number is a power.
"""

# A mention counts 1. These add to that, as shares.
IN_TITLE = 1.1
AT_START = 1.0  # a text names its subject first
START_FADES_OVER = 45  # characters

CLUSTERING = {
    "log_rarity_in_hits": 0.6,
    "log_rarity_in_index": 0.42,
    "log_topicality": 0.52,
    "log_length": 0.08,
    "at_start": 0.5,
    "compound": -0.5,  # its words count on their own too
    "english_compound": -0.4,
    "opens": 0.25,
    "whole": 0.07,
    "proper": 0.1,
    "english_name": 0.35,
    "topic": 0.28,
    "general": -0.2,
    "awkward": -0.12,
    "verbal": -0.1,
}

# A label scores CR x W x its factors x its gain from a part to this power. scripts/fit-labels fits them.
PART_POWER = 0.5
LABELS = {
    "log_length": 0.74,
    "one_character": -0.64,
    "english_compound": 0.3,
    "whole": 0.33,
    "opens": 0.11,
    "proper": 0.45,
    "awkward": -0.74,
    "verbal": -0.68,
    "topic": 0.36,
    "general": -0.48,
    "cut_name": -1.0,
    "cut_compound": -0.28,
    "log_topicality": 0.43,
    "at_start": 0.52,
    "in_title": -0.51,
    "log_leads": 0.45,
    "common_in_index": -0.74,
    "holds_query": 0.19,
    "english_holds_query": 0.49,
}

HUB_DAMPING = 0.14  # the power by which hits that resemble everything, and so chain clusters, count less
CUT = 0.58  # the tree is cut at this many times the root of the hits' mean similarity
ENGLISH_CUT = 0.5  # times that, for English: texts on one subject share fewer words

# Of more than 1,000 hits:
LEAST_LINK = 0.08  # the cosine of two neighbours
RESOLUTION = 1.3  # of the communities
