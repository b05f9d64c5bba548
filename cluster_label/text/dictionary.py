"""Sudachi's dictionary, with a user's words if there are any."""

import csv
import io
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import sudachipy

from cluster_label.text.spelling import VARIANTS

UserWord = tuple[str, str]  # a spelling and its normal form

_PROLONGED_SOUND = {
    "class": "com.worksap.nlp.sudachi.ProlongedSoundMarkPlugin",
    "prolongedSoundMarks": ["ー", "-", "⁓", "〜", "〰"],
    "replacementSymbol": "ー",
}
_PROPER_NOUN_CONTEXT, _USER_WORD_COST = 4786, -5000


@cache
def dictionary_version() -> str:
    from importlib.metadata import version

    return f"sudachidict-core {version('sudachidict-core')}"


def open_dictionary(user_dictionary: bytes = b"", *, folds: bool = True) -> sudachipy.Dictionary:
    """With `folds`, Sudachi reads 髙橋 as 高橋 while it normalises the text, which costs no further time."""
    # Sudachi reads or maps the files at once, so they may go as soon as it is open.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        rewrite, user = Path(name) / "rewrite.def", Path(name) / "user.dic"
        rules = (Path(sudachipy.__file__).parent / "resources" / "rewrite.def").read_text("utf-8")
        ours = [f"{variant}\t{usual}" for variant, usual in VARIANTS.items()] if folds else []
        rewrite.write_text("\n".join([rules, *ours]), "utf-8")
        user.write_bytes(user_dictionary)
        # Sudachi's default would also swallow a reading in brackets, which then could not be searched for.
        normalise = {"class": "com.worksap.nlp.sudachi.DefaultInputTextPlugin", "rewriteDef": str(rewrite)}
        config = sudachipy.Config(
            system="core",
            user=[str(user)] if user_dictionary else [],
            inputTextPlugin=[normalise, _PROLONGED_SOUND],
        )
        return sudachipy.Dictionary(config=config)


def build_user_dictionary(user_words: Sequence[UserWord], dictionary: sudachipy.Dictionary) -> bytes:
    """Sudachi's binary form, which takes seconds to build and suits today's system dictionary only."""
    import sudachidict_core

    normalise = dictionary.text_normalizer().normalize
    lexicon = io.StringIO()
    csv.writer(lexicon).writerows(
        [
            *(normalise(spelling), _PROPER_NOUN_CONTEXT, _PROPER_NOUN_CONTEXT, _USER_WORD_COST, spelling),
            *("名詞", "固有名詞", "一般", "*", "*", "*", "*", normal_form, "*", "A", "*", "*", "*"),
        ]
        for spelling, normal_form in user_words
    )
    system = Path(sudachidict_core.__file__).parent / "resources" / "system.dic"
    with tempfile.TemporaryDirectory() as folder:
        sudachipy.sudachipy.build_user_dic(system, [lexicon.getvalue().encode()], Path(folder) / "user.dic")
        return (Path(folder) / "user.dic").read_bytes()
