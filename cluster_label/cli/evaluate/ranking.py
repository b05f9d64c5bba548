"""`evaluate ranking`."""

from typing import Annotated

import typer
from typer import Option

from cluster_label.cli import options
from cluster_label.cli.evaluate.common import Files, Index, Methods, Out, Plot, Seed, deliver, running
from cluster_label.cli.terminal import open_engine, read_options, say

app = typer.Typer()


@app.command()
def ranking(
    judgements: Annotated[str, Option("--judgements", metavar="FILE", help="Rows of intent, id and grade.")],
    files: Files = None,
    index: Index = None,
    numbers: Annotated[
        list[str] | None, Option("--number", metavar="FIELD", help="A number of the items. Repeatable.")
    ] = None,
    categories: Annotated[
        list[str] | None, Option("--category", metavar="FIELD", help="A field of labels. Repeatable.")
    ] = None,
    texts: Annotated[
        list[str] | None, Option("--text", metavar="FIELD", help="A field of words. Repeatable.")
    ] = None,
    experiment: Annotated[
        list[str] | None,
        Option("--experiment", metavar="methods|domains|ablation", help="Only this one. Repeatable."),
    ] = None,
    method: Methods = None,
    examples: Annotated[
        int | None, Option("--examples", metavar="N", help="Draw this many. Default: all that are relevant.")
    ] = None,
    draws: Annotated[int, Option("--draws", metavar="N", help="How often to draw the examples.")] = 5,
    intent: Annotated[
        list[str] | None, Option("--intent", metavar="NAME", help="Only this intent. Repeatable.")
    ] = None,
    area: Annotated[
        list[str] | None, Option("--area", metavar="NAME", help="Only this area. Repeatable.")
    ] = None,
    min_relevant: Annotated[
        int, Option("--min-relevant", metavar="N", help="Use an intent in an area where this many have it.")
    ] = 5,
    seed: Seed = 0,
    as_json: options.AsJson = False,
    out: Out = None,
    plot: Plot = None,
    column: options.Column = None,
    encoding: options.Encoding = None,
    skip_bad: options.SkipBad = False,
    url: options.Url = None,
) -> None:
    """nDCG@10 of ranking by example: across methods, across areas, and by the kinds of point.

    Files hold restaurants, unless --number, --category or --text name the fields of other items.

    The methods are default, rap-svm, more-like-this, nns, osvm, svm, tsvm, scl and rcm.
    """
    from cluster_label.evaluation import evaluate_ranking, open_judged

    with (
        running(out, plot) as add_bar,
        open_judged(
            open_engine(url),
            files or None,
            index=index,
            judgements=judgements,
            numbers=numbers or (),
            categories=categories or (),
            texts=texts or (),
            intents=intent or (),
            areas=area or (),
            min_relevant=min_relevant,
            options=read_options(column, encoding, skip_bad, add_bar("Reading")),
        ) as judged,
    ):
        report = evaluate_ranking(
            judged,
            experiments=experiment or (),
            methods=method or (),
            examples=examples,
            draws=draws,
            seed=seed,
            progress=add_bar("Measuring"),
        )
    if left_out := judged.left_out():
        say(
            f"Left out, as fewer than two areas have {min_relevant} or more relevant {judged.schema.kind} "
            f"(--min-relevant): {', '.join(left_out)}."
        )
    deliver(report, as_json, out, plot)
