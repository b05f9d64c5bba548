"""The topics file, and applying it."""

import re

import pytest

from cluster_label import apply_topics, find_topics, load_topics, samples
from cluster_label.errors import InputError
from cluster_label.topics import read_topics

WRITTEN = """\
[[topic]]
name = "交通"
words = ["バス", "電車=0.5"]
never = ["バスタオル"]

[[topic]]
name = "子育て"
threshold = 0.6
words = ["保育園=0.8", "子ども=0.4", "遊ぶ=0.3"]
always = ["待機児童", "産後ケア"]
"""


def labels(texts, topics):
    applied = apply_topics(texts, read_topics(topics) if isinstance(topics, str) else topics)
    return [applied.clusters[topic].label if topic >= 0 else None for topic in applied.first]


def test_saved_topics_give_the_file_its_own_result_again(survey, tmp_path):
    survey.save(tmp_path / "topics.toml")
    assert load_topics(tmp_path / "topics.toml").names == survey.saved.names
    assert apply_topics(samples.SURVEY, tmp_path / "topics.toml").rows() == survey.rows()


def test_a_rows_topic_depends_on_that_row_alone(survey, survey_rows):
    texts = [row["ご意見・ご感想"] for row in survey_rows[:40]]
    together = labels(texts + ["駐車場とバスと温泉"] * 500, survey)[:40]
    assert together == [labels([text], survey)[0] for text in texts] and len(set(together)) > 8


def test_weights_thresholds_always_and_never_by_hand():
    expected = {
        "ﾊﾞｽが来ない": "交通",
        "バスケがしたい": None,
        "バスタオルとバスローブ": None,
        "電車で保育園へ": "子育て",
        "子どもが多い": None,
        "子供と遊んだ": "子育て",
        "バスと電車より待機児童を": "子育て",
        "": None,
    }
    assert dict(zip(expected, labels(list(expected), WRITTEN), strict=True)) == expected


def test_renaming_merging_and_deleting_by_editing_the_text(survey):
    before = {topic.label: topic.positions for topic in survey.clusters}
    text = survey.to_toml().replace('name = "バスを増やしてほしい"', 'name = "交通"')
    text = text.replace('name = "駐車場が少ない"', 'name = "交通"')
    text = re.sub(r'\[\[topic]]\nname = "海鮮丼がおいしい".*?\n]\n', "", text, flags=re.DOTALL)
    applied = apply_topics(samples.SURVEY, read_topics(f"\ufeff{text}".replace("\n", "\r\n").encode()))
    after = {topic.label: topic.positions for topic in applied.clusters}
    assert set(after["交通"]) >= {*before["バスを増やしてほしい"], *before["駐車場が少ない"]}
    assert len(after) == len(before) - 2 and after["トイレが汚い"] == before["トイレが汚い"]
    assert applied.proposed.clusters[0].label == "海鮮丼がおいしい"


def test_new_topics_are_counted_and_proposed_but_not_used_until_switched_on(survey):
    new = ["クラゲが多くて泳げない", "クラゲに刺された", "クラゲが少ない日を知りたい", "クラゲよけを増やして"]
    applied = apply_topics([*new, "駐車場が狭い", "俳句を詠んだ"], survey)
    assert applied.counts["ungrouped"] == 5
    assert [(topic.label, topic.positions) for topic in applied.proposed.clusters] == [
        ("クラゲ", [0, 1, 2, 3])
    ]
    assert labels(new, applied.to_toml()) == [None] * 4
    assert labels(new, re.sub("proposed = true.*", "", applied.to_toml())) == ["クラゲ"] * 4


def test_footers_and_synonyms_travel_with_the_file(comments):
    footer = "図書館だよりは市役所の窓口で配布しています。"
    found = find_topics(
        [text.replace("バス", "友達") + footer for text in comments], user_dict=["友人,友達", "親友,友達"]
    )
    assert labels([f"猫が好き。{footer}", "親友が遅い"], found.to_toml()) == [None, "友達"]


def test_any_name_survives_the_file(survey):
    name = 'a "b" \\ \x7f # [[topic]] = 𠮷'
    renamed = apply_topics(["バス"], survey.saved.renamed("トイレが汚い", name))
    assert name in read_topics(renamed.to_toml()).names


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('name = "子育て"', "name = 子育て", 'line 7: Invalid value. Texts stand in "quotes"'),
        ('"産後ケア"', "“産後ケア”", "line 10: .* plain ASCII"),
        ("always", "allways", 'line 10: there is no key "allways". Did you mean always'),
        ('name = "子育て"\n', "", "line 6: this topic needs a name"),
        ("子ども=0.4", "子ども=大", 'line 9: the weight of "子ども" must be a number'),
        ("子ども=0.4", "子ども=nan", 'line 9: the weight of "子ども" must be a number'),
        ('"バス", ', '"バス、タクシー", ', "line 3: .* is not one word"),
        ("threshold = 0.6", 'threshold = "high"', "line 8: the threshold must be a number"),
        ('never = ["バスタオル"]', "threshold = 2", "line 4: .* weigh less than its threshold"),
        ('words = ["バス", "電車=0.5"]', "words = []", "line 3: .* neither words nor always"),
        ('["バスタオル"]', "[3]", "line 4: never must be a list of texts"),
        ('\n[[topic]]\nname = "子', '\nname = "子', "line 6: .* begins with the line"),
        (WRITTEN, "", "line 1: there is no topic"),
    ],
)
def test_a_wrong_edit_gets_its_line_and_cause(right, wrong, message):
    with pytest.raises(InputError, match=f"^topics.toml, {message}"):
        read_topics(WRITTEN.replace(right, wrong), "topics.toml")
