"""The methods and limits of ranking."""

from typing import Literal, get_args

Method = Literal["default", "rap-svm", "svm", "nns"]
METHODS: tuple[Method, ...] = get_args(Method)
DEFAULT_METHOD: Method = "default"

MAX_EXAMPLES = 1_000
MAX_SIZE = 1_000
MAX_OFFSET = 9_000
MAX_TEXT_LENGTH = 200
MAX_NAME_LENGTH = 1_000
MAX_CATEGORIES = 100
MAX_AREAS = 10_000
MAX_LAMBDA = 100
# The SVMs learn against at most this many places, drawn at random from the examples' areas.
MAX_NEGATIVES = 5_000
# These keep a vector within Elasticsearch's 4,096 dimensions.
MAX_NUMBERS = 12
MAX_CATEGORY_FIELDS = 8
MAX_TEXT_FIELDS = 20
MAX_TARGETS = 100
MAX_FILTERS = 100
MAX_EXCLUDED = 10_000
