"""`evaluate labels` and `evaluate clusters`."""

from itertools import product
from typing import Annotated

import typer
from typer import Option

from cluster_label.cli import options
from cluster_label.cli.evaluate.common import (
    CrWeights,
    Files,
    Gold,
    Hits,
    Index,
    Methods,
    Out,
    Part,
    Plot,
    Queries,
    ResultSets,
    Seed,
    deliver,
    running,
)
from cluster_label.cli.terminal import (
    open_engine,
    read_options,
    split_pairs,
)

app = typer.Typer()


@app.command()
def labels(
    files: Files = None,
    index: Index = None,
    gold: Gold = "categories",
    result_sets: Annotated[
        str | None, Option("--result-sets", metavar="FILE", help="Rows with a query. Default: drawn.")
    ] = None,
    part: Part = "all",
    queries: Queries = 40,
    hits: Hits = 100,
    seed: Seed = 0,
    clustering: Annotated[
        str, Option("--clustering", metavar="paper|default", help="The method that makes the clusters.")
    ] = "paper",
    cr_weight: CrWeights = None,
    as_json: options.AsJson = False,
    out: Out = None,
    plot: Plot = None,
    column: options.Column = None,
    encoding: options.Encoding = None,
    skip_bad: options.SkipBad = False,
    url: options.Url = None,
) -> None:
    """Recall and precision of gold labels at each rank, for CRW, ctf-cdf-idf, W alone and the default."""
    from cluster_label.evaluation import evaluate_labels, open_collection
    from cluster_label.evaluation.labels import CONCORDANCE_WEIGHTS

    weights = [*CONCORDANCE_WEIGHTS, *(cr_weight or ())]
    with running(out, plot) as add_bar:
        how = read_options(column, encoding, skip_bad, add_bar("Reading"))
        with open_collection(
            open_engine(url), files or None, index=index, gold=gold, options=how, progress=add_bar("Indexing")
        ) as collection:
            sets = collection.result_sets(
                result_sets, part=part, count=queries, hits=hits, seed=seed, self_naming=True
            )
            report = evaluate_labels(
                collection,
                sets,
                clustering=clustering,
                concordance_weights=weights,
                progress=add_bar("Measuring"),
            )
    deliver(report, as_json, out, plot)


@app.command()
def clusters(
    files: Files = None,
    index: Index = None,
    gold: Gold = "categories",
    result_sets: ResultSets = None,
    part: Part = "all",
    queries: Queries = 40,
    hits: Hits = 100,
    seed: Seed = 0,
    method: Methods = None,
    cr_weight: CrWeights = None,
    saved: Annotated[
        list[str] | None,
        Option(
            "--saved", metavar="NAME=FILE", help="Another system's clusters of the same hits. Repeatable."
        ),
    ] = None,
    as_json: options.AsJson = False,
    out: Out = None,
    plot: Plot = None,
    column: options.Column = None,
    encoding: options.Encoding = None,
    skip_bad: options.SkipBad = False,
    url: options.Url = None,
) -> None:
    """Adjusted Rand index, BCubed F and label match, of both methods and of other systems."""
    from cluster_label.evaluation import evaluate_clusters, open_collection
    from cluster_label.facets import FacetOptions
    from cluster_label.facets.options import METHODS

    methods = {name: FacetOptions(name) for name in method or METHODS}
    for name, power in product(list(methods), cr_weight or ()):
        methods[f"{name} CR^{power:g}"] = FacetOptions(name, concordance_weight=power)
    outputs = dict(split_pairs("--saved", saved))
    with running(out, plot) as add_bar:
        how = read_options(column, encoding, skip_bad, add_bar("Reading"))
        with open_collection(
            open_engine(url), files or None, index=index, gold=gold, options=how, progress=add_bar("Indexing")
        ) as collection:
            sets = collection.result_sets(result_sets, part=part, count=queries, hits=hits, seed=seed)
            report = evaluate_clusters(
                collection, sets, methods=methods, saved=outputs, progress=add_bar("Measuring")
            )
    deliver(report, as_json, out, plot)
