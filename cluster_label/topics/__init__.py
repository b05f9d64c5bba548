"""The topics of a file of answers or comments. docs/topics.md has the commands and the method."""

from cluster_label.topics.jobs import apply_topics, find_topics
from cluster_label.topics.results import Theme, Topic, Topics
from cluster_label.topics.saved import Definition, SavedTopics
from cluster_label.topics.segments import SegmentTable
from cluster_label.topics.topic_file import load_topics, read_topics

__all__ = [
    "Definition",
    "SavedTopics",
    "SegmentTable",
    "Theme",
    "Topic",
    "Topics",
    "apply_topics",
    "find_topics",
    "load_topics",
    "read_topics",
]
