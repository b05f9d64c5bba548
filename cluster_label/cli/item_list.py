"""Items, rankings and areas in a terminal."""

from typing import TYPE_CHECKING, Any

import typer

from cluster_label.cli.terminal import counted, printable

if TYPE_CHECKING:
    from cluster_label.ranking import Area, Item, Ranking, Schema


def print_ranking(ranking: "Ranking", start: int = 0) -> None:
    for verb, examples in (("Like", ranking.liked), ("Unlike", ranking.disliked)):
        for item in examples:
            print_line(f"{verb} {describe(item, with_area=True)}")
    if not ranking.hits:
        return  # a note has said why
    last = start + len(ranking.hits)
    where = f"in {', '.join(area.name for area in ranking.areas)}" if ranking.areas else "nearby"
    print_line(
        f"{f'{start + 1:,} to' if start else 'The best'} {last:,} of {ranking.total:,} {where}:", bold=True
    )
    width = len(str(last)) + 2
    for number, hit in enumerate(ranking.hits, start + 1):
        print_line(f"{number:{width}}. {describe(hit.item, with_area=ranking.area is None)}")
        print_line(" " * (width + 2) + "; ".join(reason.text for reason in hit.reasons), dim=True)


def print_areas(areas: "list[Area]", schema: "Schema") -> None:
    for area in areas:
        print_line(f"{area.name}: {counted(area.count, schema.noun)}", bold=True)
        for field in schema.numbers:
            if number := area.numbers.get(field):
                low, typical, high = (f"{value:,.12g}" for value in (number.low, number.typical, number.high))
                print_line(
                    f"  {field}: typical {typical}; the lowest of twenty averages {low}, the highest {high}"
                )
            else:
                print_line(f"  {field}: unknown")
        if area.specialities:
            print_line(f"  local specialities: {', '.join(area.specialities)}")


def describe(item: "Item", with_area: bool = False) -> str:
    listed = ((field, item.text(field)) for field in item.schema.numbers)
    numbers = [text if field == "budget" else f"{field} {text}" for field, text in listed if text]
    facts = [item.area if with_area else "", ", ".join(item.categories), *numbers]
    return "  ".join(filter(None, [item.name, f"[{item.id}]", *facts]))


def print_line(line: str, **style: Any) -> None:
    typer.secho(printable(line), **style)
