import csv

import pytest

from cluster_label import find_topics, samples

COMMENTS = {
    "保育園": [
        "の定員を増やしてください。",
        "の送迎が大変だ。",
        "に入れず困っています。",
        "の先生の待遇を良くして。",
        "の給食が助かる。",
        "を駅前に作ってほしい。",
    ],
    "バス": [
        "の本数が少なくて不便です。",
        "を夜も増便してほしい。",
        "の運賃が高いと思う。",
        "が廃止されて困る。",
        "の時刻表が分かりにくい。",
        "が雨の日に遅れる。",
    ],
    "図書館": [
        "の開館時間を延ばしてください。",
        "に自習席がほしい。",
        "の蔵書が古い。",
        "で電子書籍を借りたい。",
        "の駐車場が狭い。",
        "を月曜も開けてほしい。",
    ],
    "ごみ": [
        "の分別が複雑すぎる。",
        "の収集を週三回にしてほしい。",
        "をカラスが荒らして困る。",
        "の袋が高い。",
        "が川沿いに捨てられている。",
        "を出す時間が早すぎる。",
    ],
    "公園": [
        "の遊具が壊れたままだ。",
        "にベンチを増やしてほしい。",
        "のトイレが汚い。",
        "でボール遊びがしたい。",
        "の草刈りをお願いします。",
        "が夜は暗くて怖い。",
    ],
}


@pytest.fixture
def comments():
    """Five subjects, with six comments in a row on each."""
    return [subject + rest for subject, rests in COMMENTS.items() for rest in rests]


@pytest.fixture
def five_topics():
    """The rows of each subject of `comments`."""
    return {subject: list(range(6 * n, 6 * n + 6)) for n, subject in enumerate(COMMENTS)}


@pytest.fixture(scope="session")
def survey_rows():
    with samples.SURVEY.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="session")
def survey():
    return find_topics(samples.SURVEY)
