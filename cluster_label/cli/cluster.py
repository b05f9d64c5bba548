"""The cluster command."""

import zlib
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from cluster_label.cli import options
from cluster_label.cli.terminal import print_json, progress_bars, read_options, say
from cluster_label.cli.topic_list import print_topics, summary
from cluster_label.errors import InputError

app = typer.Typer()
_CHECKSUM = b"\n# While this checksum holds, the file is unedited and --save-topics may replace it: %08x\n"


@app.command()
def cluster(
    files: options.Files,
    by: Annotated[
        list[str] | None,
        Option(
            "--by",
            metavar="COLUMN",
            help="Compare topics by this column, or by month for a date. Repeatable.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        Option("--out", metavar="FILE.csv|xlsx", help="Write every row again, with its topic."),
    ] = None,
    report: Annotated[
        Path | None, Option("--report", metavar="FILE.html", help="Write a report with charts.")
    ] = None,
    language: Annotated[
        str | None,
        Option("--language", metavar="ja|en", help="Of the report and workbook. Default: the answers'."),
    ] = None,
    save_topics: Annotated[
        Path | None, Option("--save-topics", metavar="FILE.toml", help="Keep the topics, to edit and apply.")
    ] = None,
    saved: Annotated[
        Path | None,
        Option("--topics", metavar="FILE.toml", help="Apply saved topics instead of finding them."),
    ] = None,
    model: Annotated[
        str | None, Option("--model", metavar="NAME|FOLDER", help="Add sentence embeddings. Needs an extra.")
    ] = None,
    query_hint: Annotated[
        str, Option("--query-hint", metavar="WORDS", help="What all texts are about: never a label.")
    ] = "",
    method: options.Method = "default",
    clusters: options.Clusters = None,
    exclude_label: options.ExcludeLabel = None,
    user_dict: options.UserDict = None,
    stopwords: options.Stopwords = None,
    column: options.Column = None,
    encoding: options.Encoding = None,
    skip_bad: options.SkipBad = False,
    titles: Annotated[
        int, Option("--titles", metavar="N", min=0, help="Answers to show under each topic.")
    ] = 2,
    as_json: options.AsJson = False,
) -> None:
    """Find the topics of a file's texts, or apply saved ones. No engine is needed."""
    from cluster_label.facets.options import FacetOptions
    from cluster_label.files import read_documents, write_bytes
    from cluster_label.topics import apply_topics, find_topics, load_topics
    from cluster_label.topics.segments import find_column

    by, chosen = by or [], FacetOptions(method, clusters, excluded_labels=exclude_label or ())
    inputs = [Path(file) for file in (*files, user_dict, stopwords, saved) if file and Path(file).exists()]
    _check_outputs({"--out": out, "--report": report, "--save-topics": save_topics}, inputs)
    if language not in (None, "ja", "en"):
        raise typer.BadParameter("choose ja or en.", param_hint="--language")
    if saved and (model or clusters or user_dict or method != "default"):
        raise InputError(
            "--topics applies the file as it stands, with the user dictionary that it holds. "
            "Leave out --model, --clusters, --method and --user-dict."
        )
    definitions = load_topics(saved) if saved else None
    with progress_bars() as add_bar:
        how = replace(read_options(column, encoding, skip_bad, add_bar("Reading")), keep_empty_rows=True)
        records = list(read_documents(files, how))
        by = [find_column(records, name) for name in by]
        common = {
            "options": chosen,
            "query_hint": query_hint,
            "stopwords": stopwords,
            "progress": add_bar("Topics"),
        }
        if definitions:
            topics = apply_topics(records, definitions, **common)  # type: ignore[arg-type]
        else:
            topics = find_topics(records, model=model, user_dict=user_dict, **common)  # type: ignore[arg-type]

    for note in topics.notes:
        say(note)
    if save_topics and topics.clusters:
        content = topics.to_toml().encode()
        write_bytes(save_topics, content + _CHECKSUM % zlib.crc32(content))
        say(f"Wrote {save_topics}. Edit it, and apply it with --topics.")
    if report:
        topics.write_report(report, by, language, ", ".join(Path(file).name for file in files))
        say(f"Wrote {report}.")
    if out:
        topics.write(out, by, language)
        say(f"Wrote {out}: {summary(topics)}.")
    if as_json:
        print_json(topics.to_json(by))
    elif out is None:
        print_topics(topics, by, titles)
    elif by and out.suffix.lower() != ".xlsx" and not report:
        print_topics(topics, by, 0)  # a CSV has no room for the tables
    if not topics.counts["answers"] or (save_topics and not topics.clusters):
        raise typer.Exit(1)


def _check_outputs(outputs: dict[str, Path | None], inputs: list[Path]) -> None:
    """Before the work, so that a wrong name costs neither time nor a file."""
    written: set[Path] = set()
    for option, path in outputs.items():
        if path is None:
            continue
        fault, suffix = None, path.suffix.lower()
        if path.exists() and any(map(path.samefile, inputs)):
            fault = "it would overwrite the input. Name another file."
        elif path.resolve() in written:
            fault = "another option names the same file."
        elif not path.parent.is_dir():
            fault = f"there is no folder {path.parent}."
        elif option == "--report" and suffix not in (".html", ".htm", ""):
            fault = "the report is a web page. Name it .html, and print it from a browser for a PDF."
        elif option == "--out" and suffix in (".xls", ".xlsm", ".json", ".jsonl", ".html", ".toml"):
            fault = "name it .csv, .tsv or .xlsx."
        elif option == "--save-topics" and path.is_file() and _is_edited(path.read_bytes()):
            fault = f"{path} holds edits that would be lost. Name another file, or delete it first."
        if fault:
            raise typer.BadParameter(fault, param_hint=option)
        written.add(path.resolve())


def _is_edited(content: bytes) -> bool:
    written = content[: -len(_CHECKSUM % 0)]
    return bool(content) and content != written + _CHECKSUM % zlib.crc32(written)
