"""The geometry of the report's charts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cluster_label.topics.results import Topic, Topics
from cluster_label.topics.segments import NO_VALUE, OTHER_VALUES, Line, SegmentTable

MAP_WIDTH, MAP_HEIGHT = 100, 62
TRENDS = 12
CHART_WIDTH, CHART_HEIGHT = 160, 44
HALF_HEAT = 0.08  # the share that gets half of the full colour


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Point(NamedTuple):
    x: float
    y: float
    share: float
    mark: int
    period: str


def treemap(topics: Topics) -> Iterator[tuple[int, Topic, Box]]:
    """Each topic with its theme's number and its tile."""
    themes = [theme for theme in topics.themes if theme.size]
    areas = squarified([theme.size for theme in themes], Box(0, 0, MAP_WIDTH, MAP_HEIGHT))
    for number, (theme, area) in enumerate(zip(themes, areas, strict=True)):
        own = [topics.clusters[place] for place in theme.topics if topics.clusters[place].positions]
        for topic, box in zip(own, squarified([len(topic.positions) for topic in own], area), strict=True):
            yield number, topic, box


def squarified(sizes: Sequence[int], box: Box) -> list[Box]:
    """Bruls, Huizing and van Wijk's layout, for sizes in falling order.

    A strip along the shorter side takes tiles for as long as that makes its worst tile more square.
    """
    tiles: list[Box] = []
    areas = [size / sum(sizes) * box.width * box.height for size in sizes]
    while areas:
        left, top, width, height = box
        side, count = min(width, height), 1
        while count < len(areas) and _worst(areas[: count + 1], side) <= _worst(areas[:count], side):
            count += 1
        strip, areas = areas[:count], areas[count:]
        depth, along, is_wide = sum(strip) / side, 0.0, width >= height
        for length in (area / depth for area in strip):
            tiles.append(
                Box(left, top + along, depth, length) if is_wide else Box(left + along, top, length, depth)
            )
            along += length
        box = (
            Box(left + depth, top, width - depth, height)
            if is_wide
            else Box(left, top + depth, width, height - depth)
        )
    return tiles


def _worst(strip: Sequence[float], side: float) -> float:
    square = (sum(strip) / side) ** 2
    return max(max(area / square, square / area) for area in strip)


def longest_bar(topics: Topics) -> int:
    return max([1, *(len(topic.positions) + len(topic.second_documents) for topic in topics.clusters)])


def heat(share: float) -> float:
    """From 0 to 1. Most shares are a few per cent, and must still differ in colour."""
    return round(share / (share + HALF_HEAT), 2)


def trends(table: SegmentTable) -> Iterator[tuple[Line, list[Point]]]:
    periods = [at for at, name in enumerate(table.segments) if name not in (NO_VALUE, OTHER_VALUES)]
    # In months, so that one without answers leaves a gap.
    times = [12 * int(table.segments[at][:4]) + int(table.segments[at][5:] or 0) for at in periods]
    lines = sorted((line for line in table.topics if any(line.counts)), key=lambda line: not any(line.marks))
    for line in lines[:TRENDS] if len(periods) > 1 else ():
        highest = max(line.shares[at] for at in periods) or 1
        xs = [round((time - times[0]) / (times[-1] - times[0]) * CHART_WIDTH, 1) for time in times]
        ys = [round((1 - line.shares[at] / highest) * CHART_HEIGHT, 1) for at in periods]
        cells = zip(xs, ys, periods, strict=True)
        yield line, [Point(x, y, line.shares[at], line.marks[at], table.segments[at]) for x, y, at in cells]
