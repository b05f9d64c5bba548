"""Arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Files = Annotated[
    list[str],
    Argument(
        metavar="FILE...",
        help="JSON Lines, JSON, CSV, TSV or Excel files, gzipped or not; folders; or - for standard input.",
    ),
]
IndexName = Annotated[str, Option("--index", "-i", metavar="NAME", help="The index.")]
Url = Annotated[
    str | None,
    Option("--url", metavar="URL", help="A cluster. Default: CLUSTER_LABEL_URL, or else the local node."),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]

Replace = Annotated[bool, Option("--replace", help="Rebuild the index if it exists.")]
Append = Annotated[bool, Option("--append", help="Add to the index if it exists, updating by id.")]
Shards = Annotated[int | None, Option("--shards", metavar="N", help="Default: as before, or the cluster's.")]
Replicas = Annotated[
    int | None, Option("--replicas", metavar="N", help="Default: as before, or the cluster's.")
]

Column = Annotated[
    list[str] | None,
    Option("--column", metavar="ROLE=NAME", help="Take this column for this role. Repeatable."),
]
Encoding = Annotated[str | None, Option("--encoding", metavar="NAME", help="Default: detected.")]
SkipBad = Annotated[bool, Option("--skip-bad", help="Report bad rows and go on.")]

UserDict = Annotated[
    Path | None,
    Option(
        "--user-dict",
        metavar="FILE",
        help="Words to keep whole: one on a line, or word,normal form, or Sudachi's CSV.",
    ),
]
Stopwords = Annotated[
    Path | None,
    Option("--stopwords", metavar="FILE", help="Words to leave out of clusters and labels, one on a line."),
]
Method = Annotated[str, Option("--method", metavar="default|paper", help="paper is k-means and plain CRW.")]
Clusters = Annotated[int | None, Option("--clusters", metavar="N", help="Make this many clusters.")]
ExcludeLabel = Annotated[
    list[str] | None, Option("--exclude-label", metavar="LABEL", help="Never use this label. Repeatable.")
]
Titles = Annotated[int, Option("--titles", metavar="N", min=0, help="Hits to show under each label.")]
