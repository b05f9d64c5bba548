"""What a caller may choose about facets, and the stated limits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cluster_label.errors import InputError, check_range
from cluster_label.facets.steps import methods
from cluster_label.facets.steps.custom import Clusterer, Labeller

METHODS = tuple(methods.METHODS)
MAX_HITS = 10_000
MAX_CLUSTERS = 200
MAX_LABELS = 10


@dataclass(frozen=True)
class FacetOptions:
    method: str = "default"
    """"paper" is k-means and plain CRW."""
    clusters: int | None = None
    """Make this many clusters, if the hits differ enough."""
    max_clusters: int | None = None
    min_size: int = 1
    """Leave the hits of a smaller cluster ungrouped."""
    labels: int = 3
    """How many labels to check and keep for each cluster: its own, and the runners-up."""
    excluded_labels: Sequence[str] = ()
    """Never use these as labels, in any spelling."""
    reject_label: Callable[[str], bool] | None = None
    ignore_word: Callable[[str], bool] | None = None
    """Words and compounds that count neither for clustering nor as labels."""
    concordance_weight: float = 1.0
    """The power to which the concordance ratio is raised in a label's score."""
    clusterer: Clusterer | None = None
    """Replaces the method's clustering: a function of vectors and texts, or a scikit-learn estimator."""
    labeller: Labeller | None = None
    """Has the last word on each cluster's label: a function of its texts and the method's labels."""

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"There is no method {self.method!r}. Choose {' or '.join(METHODS)}.")
        if isinstance(self.excluded_labels, str):
            raise InputError("excluded_labels takes a list of labels, not one string.")
        if not (self.clusterer is None or callable(self.clusterer) or hasattr(self.clusterer, "fit_predict")):
            raise InputError(
                "clusterer takes a function of vectors and texts, or an object with fit_predict."
            )
        if self.clusterer is not None and self.clusters is not None:
            raise InputError("Your clusterer decides the number of clusters, so leave out `clusters`.")
        if not (self.labeller is None or callable(self.labeller)):
            raise InputError("labeller takes a function of a cluster's texts and its labels.")
        check_range("The number of labels", self.labels, 1, MAX_LABELS)
        check_range("The number of excluded labels", len(self.excluded_labels), 0, 1_000)
        for number in (self.clusters, self.max_clusters):
            if number is not None:
                check_range("The number of clusters", number, 1, MAX_CLUSTERS)


DEFAULTS = FacetOptions()
