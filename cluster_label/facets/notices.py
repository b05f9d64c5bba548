"""What a reader should know about an answer: that its matches are partial, or why it is empty."""

from collections.abc import Sequence

from cluster_label.documents.query import Item, Query, sought_terms, to_clauses
from cluster_label.documents.relevance import telling_words
from cluster_label.facets.corpus.protocol import Target
from cluster_label.facets.counts import count_each
from cluster_label.facets.narrowing import finds_any
from cluster_label.facets.results import Notice

MAX_WORDS_CHECKED = 20
PARTIAL = Notice("partial", "Nothing matches the query as typed. These are the best partial matches.")
SENTENCE = Notice(
    "partial", "Few documents or none have all the words, so these are the best partial matches."
)
ANY_WORD = Notice("partial", "These are the best matches, whether or not they have all the words.")
TOO_LONG = Notice("partial", "The query is too long to match in full. These are the best partial matches.")
NO_CLUSTERS = Notice("no_clusters", "The hits have no phrase in common that would narrow the search.")


def with_missing_words(target: Target, items: Sequence[Item], notice: Notice) -> Notice:
    """Partial matches look like an answer even when no document has the question's subject, so name it."""
    analyzer = target.analyzer
    plain = [term.text for term in sought_terms(items, analyzer) if not term.quoted]
    words = [*dict.fromkeys(word for text in plain for word in telling_words(analyzer, text))]
    del words[MAX_WORDS_CHECKED:]
    holders = count_each(target, list(map(target.typed, words))) if words else []
    missing = [word for word, count in zip(words, holders, strict=True) if not count]
    # After 古本屋, its part 古本 is no news.
    if whole := [word for word in missing if not any(word != other and word in other for other in missing)]:
        return Notice(notice.code, f"{notice.message} {_none_has(whole)}", words=tuple(whole))
    return notice


def _none_has(words: Sequence[str]) -> str:
    return f"No document has {' or '.join(words)}."


def past_the_end(total: int) -> Notice:
    return Notice("past_the_end", f"The page begins after the last match. There are {total:,}.", total)


def why_empty(target: Target, items: Sequence[Item], is_narrowed: bool) -> Notice:
    """Undo the parts of a search one by one, and name the first that makes a difference."""

    def matches(items: Sequence[Item]) -> Query:
        return {"bool": to_clauses(items, target.analyzer, target.typed)}

    words = list(
        dict.fromkeys(
            word
            for term in sought_terms(items, target.analyzer)
            for word in (not term.quoted and target.analyzer.between_particles(term.text)) or [term.text]
        )
    )[:MAX_WORDS_CHECKED]
    wanted = [item for item in items if not item.excluded]
    unnarrowed, unexcluded, *holders = count_each(
        target, [matches(items), matches(wanted), *map(target.typed, words)]
    )
    if is_narrowed and unnarrowed:
        return Notice(
            "narrowed_away",
            f"The filters and labels leave out all {unnarrowed:,} matches of the query.",
            unnarrowed,
        )
    if unexcluded:
        return Notice(
            "excluded_away", f"The exclusions leave out all {unexcluded:,} matches of the query.", unexcluded
        )
    if not any(holders) and not finds_any(target, matches([])):
        return Notice("no_documents", "The index has no documents.")
    if missing := [word for word, count in zip(words, holders, strict=True) if not count]:
        return Notice("missing_words", _none_has(missing), words=tuple(missing))
    return Notice("not_together", "Each word is in some document, but none matches the whole query.")
