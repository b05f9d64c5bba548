"""Experiments on any collection, the papers' among them. docs/evaluation.md has the protocols."""

from importlib.util import find_spec

from cluster_label.errors import ClusterLabelError

if not all(map(find_spec, ("ir_measures", "matplotlib", "pandas", "statsmodels"))):
    raise ClusterLabelError("Evaluation needs an extra. In the project's folder: pip install '.[evaluate]'")

from cluster_label.evaluation.clusters import evaluate_clusters
from cluster_label.evaluation.collection import Collection, ResultSet, open_collection
from cluster_label.evaluation.judgements import Judged, open_judged
from cluster_label.evaluation.labels import evaluate_labels
from cluster_label.evaluation.ranking import evaluate_ranking
from cluster_label.evaluation.report import Report
from cluster_label.evaluation.search import evaluate_search
from cluster_label.evaluation.topics import evaluate_topics

__all__ = [
    "Collection",
    "Judged",
    "Report",
    "ResultSet",
    "evaluate_clusters",
    "evaluate_labels",
    "evaluate_ranking",
    "evaluate_search",
    "evaluate_topics",
    "open_collection",
    "open_judged",
]
