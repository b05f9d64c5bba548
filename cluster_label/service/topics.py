"""The topics of an uploaded file. Each request brings the file, and nothing of it is kept."""

import logging
import queue
import threading
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any, Literal

import orjson
from fastapi import Response
from fastapi.responses import StreamingResponse
from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from cluster_label.errors import ClusterLabelError, InputError, NotFoundError
from cluster_label.facets.options import MAX_CLUSTERS, FacetOptions
from cluster_label.files import Column, ReadOptions, Record, Upload, read_columns, read_documents
from cluster_label.service.load import count_as_heavy, heavy
from cluster_label.service.wire import json_response, new_router

if TYPE_CHECKING:
    from cluster_label.topics import SavedTopics, Topics

MAX_FILE_BYTES, MAX_ROWS, MAX_CHARACTERS = 20_000_000, 100_000, 20_000_000
LONGEST_SHOWN = 2_000  # characters of an answer
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_READ_SHARE = 0.1  # of the work
_SKIPPED_TOLD = 5

router = new_router("topics")
Name = Annotated[str, Field(max_length=200)]


class _TooLargeError(InputError):
    status = 413

    def __init__(self, what: str) -> None:
        super().__init__(
            f"The file has more than {what}. The command `cluster-label cluster` has no such limit."
        )


class TopicsFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = Field(max_length=255, description="The file's name. Its suffix hints at the format.")
    content: Base64Bytes = Field(description=f"The file in Base64, of at most {MAX_FILE_BYTES:,} bytes.")

    def upload(self) -> Upload:
        if len(self.content) > MAX_FILE_BYTES:
            raise _TooLargeError(f"{MAX_FILE_BYTES:,} bytes")
        return Upload(self.name, self.content)


class TopicEdit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    action: Literal["rename", "merge", "theme", "delete", "adopt"] = Field(
        description="`adopt` takes a proposal."
    )
    topic: Name
    to: Name = Field("", description="The new name, the topic to merge into, or the theme.")


class TopicsJob(TopicsFile):
    question: str | None = Field(None, description="The column of answers. Default: as the command chooses.")
    by: list[str] = Field([], max_length=10, description="Columns to compare the topics by.")
    clusters: int | None = Field(None, ge=1, le=MAX_CLUSTERS)
    topics: str | None = Field(None, description="A topics file, to apply instead of finding topics.")
    edits: list[TopicEdit] = Field([], max_length=10, description="To make to `topics` first.")
    propose: bool = Field(True, description="Whether to look for new topics among rows that fit none.")
    skip_bad: bool = False
    language: Literal["ja", "en"] | None = Field(None, description="Of the report and the workbook.")


class FileColumns(BaseModel):
    columns: list[Column]


def _giving(media_type: str, description: str) -> dict[str, Any]:
    content = {media_type: {"schema": {"type": "string"}}}
    return {"response_class": Response, "responses": {200: {"description": description, "content": content}}}


@router.post("/_topics/columns", response_model=FileColumns)
def file_columns(file: TopicsFile) -> Response:
    """A file's columns. The likeliest question has the role `body`."""
    count_as_heavy()
    return json_response({"columns": list(map(asdict, read_columns(file.upload())))})


@router.post(
    "/_topics", **_giving("application/x-ndjson", "Lines with `progress`, then one with `result` or `error`.")
)
def file_topics(job: TopicsJob) -> Response:
    """Find or apply topics. The result is the command's JSON without hits, with `answers` and `toml`."""
    job.upload()

    def work(progress: Callable[[float], None]) -> dict[str, Any]:
        topics = _topics(job, progress)
        texts = (f"{record.fields['title']}\n{record.fields['body']}".strip() for record in topics.records)
        answers = {r.id: text[:LONGEST_SHOWN] for r, text in zip(topics.records, texts, strict=True) if text}
        return {**topics.to_json(job.by, hits=False), "answers": answers, "toml": topics.to_toml()}

    return StreamingResponse(_with_progress(work), media_type="application/x-ndjson")


@router.post("/_topics/report", **_giving("text/html", "The report."))
def file_report(job: TopicsJob) -> Response:
    from cluster_label.topics.report import report

    count_as_heavy()
    page = report(_topics(job), job.by, job.language, " · ".join(filter(None, (job.name, job.question))))
    return Response(page.encode(errors="replace"), headers=_attachment("report.html"), media_type="text/html")


@router.post("/_topics/workbook", **_giving(XLSX, "The workbook."))
def file_workbook(job: TopicsJob) -> Response:
    from cluster_label.topics.workbook import workbook

    count_as_heavy()
    content = workbook(_topics(job), job.by, job.language)
    return Response(content, headers=_attachment("topics.xlsx"), media_type=XLSX)


def _attachment(name: str) -> dict[str, str]:
    return {"content-disposition": f'attachment; filename="{name}"'}


def _topics(job: TopicsJob, progress: Callable[[float], None] = lambda share: None) -> "Topics":
    from cluster_label.topics import apply_topics, find_topics, read_topics

    if job.edits and job.topics is None:
        raise InputError("Edits need `topics`.")
    saved = None if job.topics is None else read_topics(job.topics)
    messages: list[str] = []
    columns = {} if job.question is None else {"body": job.question, "title": "", "id": "", "url": ""}
    how = ReadOptions(
        columns,
        skip_bad=job.skip_bad,
        keep_empty_rows=True,
        report=messages.append,
        progress=lambda share: progress(share * _READ_SHARE),
    )
    records = list(_within_limits(read_documents(job.upload(), how)))

    def after_reading(share: float) -> None:
        progress(_READ_SHARE + share * (1 - _READ_SHARE))

    if saved is None:
        topics = find_topics(records, options=FacetOptions(clusters=job.clusters), progress=after_reading)
    else:
        for edit in job.edits:
            saved = _edited(saved, edit, records)
        topics = apply_topics(records, saved, propose=job.propose, progress=after_reading)
    if skipped := [message for message in messages if message.startswith("Skipped")]:
        topics.notes += [f"Rows that could not be read: {len(skipped):,}.", *skipped[:_SKIPPED_TOLD]]
    return topics


def _within_limits(records: Iterator[Record]) -> Iterator[Record]:
    characters = 0
    for count, record in enumerate(records, 1):
        characters += sum(len(str(value)) for value in record.columns.values())
        if count > MAX_ROWS or characters > MAX_CHARACTERS:
            raise _TooLargeError(
                f"{MAX_ROWS:,} rows" if count > MAX_ROWS else f"{MAX_CHARACTERS:,} characters"
            )
        yield record


def _edited(saved: "SavedTopics", edit: TopicEdit, records: list[Record]) -> "SavedTopics":
    from cluster_label.topics import apply_topics

    if edit.action == "delete":
        return saved.without(edit.topic)
    if edit.action != "adopt":
        change = {"rename": saved.renamed, "merge": saved.merged, "theme": saved.in_theme}[edit.action]
        return change(edit.topic, edit.to)
    proposed = apply_topics(records, saved).proposed
    for definition in proposed.saved.definitions if proposed else ():
        if definition.name == edit.topic:
            return saved.added(definition)
    raise NotFoundError(f"No topic named {edit.topic!r} is proposed.")


class _AbandonedError(Exception):
    pass


def _with_progress(work: Callable[[Callable[[float], None]], dict[str, Any]]) -> Iterator[bytes]:
    """Run the work in a thread, and give its progress as it comes. It stops once nobody listens."""
    lines: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
    abandoned = threading.Event()

    def progress(share: float) -> None:
        if abandoned.is_set():
            raise _AbandonedError
        lines.put({"progress": round(share, 3)})

    def run() -> None:
        try:
            with heavy():
                lines.put({"result": work(progress)})
        except ClusterLabelError as error:
            reason = str(error).encode(errors="replace").decode()
            lines.put({"error": {"type": error.type, "reason": reason}, "status": error.status})
        except _AbandonedError:
            pass
        except Exception:
            logging.getLogger("uvicorn.error").exception("Finding topics failed")
            failure = {"type": "exception", "reason": "The service failed. Its log says why."}
            lines.put({"error": failure, "status": 500})

    threading.Thread(target=run, daemon=True).start()
    line: dict[str, Any] = {"progress": 0}
    try:
        while "progress" in line:
            yield orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)
            line = lines.get()
        yield orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY)
    finally:
        abandoned.set()
