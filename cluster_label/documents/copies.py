"""A document's id and readable text as one doc value.

The engine reads a doc value without unpacking the stored documents, at a third of the cost. The id "a7"
with the title "ダム" and the body "建設" is "2 2 a7ダム建設", in UTF-16 since that is shortest for Japanese.
"""

import pybase64

TEXT_COPY_FIELD = "cluster_label.text"


def text_copy(id: str, title: str, body: str) -> str:
    return as_binary(f"{len(id)} {len(title)} {id}{title}{body}".encode("utf-16"))


def read_text_copy(value: str) -> tuple[str, str, str]:
    """The id, the title and the body."""
    id_length, title_length, rest = from_binary(value).decode("utf-16").split(" ", 2)
    title_start = int(id_length)
    body_start = title_start + int(title_length)
    return rest[:title_start], rest[title_start:body_start], rest[body_start:]


def as_binary(data: bytes | memoryview) -> str:
    return pybase64.b64encode_as_string(data)


def from_binary(value: str) -> bytes:
    """Some engines leave out base64's padding."""
    return pybase64.b64decode(value + "=" * (-len(value) % 4), validate=True)  # its fast way
