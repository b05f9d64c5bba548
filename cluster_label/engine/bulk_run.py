"""Many writes in place as one run, which says how far it came if it dies."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from cluster_label.engine import bulk
from cluster_label.engine.cache import expire
from cluster_label.engine.connection import Engine
from cluster_label.engine.indices import refresh
from cluster_label.engine.intake import Report
from cluster_label.engine.kinds import Kind
from cluster_label.engine.manifest import Manifest, amend_manifest
from cluster_label.engine.spool import BATCH_BYTES, Spool
from cluster_label.engine.writer import Target, on_writable
from cluster_label.errors import ClusterLabelError

Actions = Callable[[Target, int], Iterable[bulk.Action]]
"""One for each record, encoded for the target, but for so many that are done."""

RUN_PATIENCE = 3600.0  # seconds that a run waits for a rebuild


def run(engine: Engine, name: str, kind: Kind[Any], records: Spool, actions: Actions, report: Report) -> None:
    """A run of more than one request leaves a mark in the manifest until it ends, in case it is killed."""
    tally = bulk.Tally()
    is_large = len(records) > bulk.BATCH_ACTIONS or records.size > BATCH_BYTES

    def send(target: Target) -> None:
        if is_large:
            _mark(engine, target.manifest, records.checksum, is_unfinished=True)
        bulk.send_all(
            engine, target.alias, actions(target, tally.results.total()), tally, refresh=not is_large
        )
        if is_large:
            refresh(engine, target.manifest.generation)
            _mark(engine, target.manifest, records.checksum, is_unfinished=False)

    try:
        on_writable(engine, name, kind, send, RUN_PATIENCE)
    except BaseException as error:
        stopped = (
            f"The run stopped with at least {tally.results.total():,} of {len(records):,} records done. "
            "Running it again completes it."
        )
        if isinstance(error, ClusterLabelError):
            error.args = (f"{error}\n{stopped}",)
        elif report:
            report(stopped)
        raise


def _mark(engine: Engine, manifest: Manifest, checksum: int, *, is_unfinished: bool) -> None:
    def marked(latest: Manifest) -> Manifest:
        others = [other for other in latest.unfinished_runs if other != checksum]
        return replace(latest, unfinished_runs=[*others, checksum] if is_unfinished else others)

    amend_manifest(engine, manifest, marked)
    expire(manifest.home)
