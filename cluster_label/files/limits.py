"""The stated limits. docs/files.md lists them."""

from cluster_label.errors import InputError

RECORD_CHARACTERS = 10_000_000
NESTING = 50
COLUMNS = 5_000
ID_BYTES = 512  # The engines' own limit.
# Real text packs about 4 to 1 and a sparse sheet about 30 to 1. A bomb packs 1,000 to 1.
PACKING_RATIO = 200
UNPACKED_ALLOWANCE = 64_000_000
WORKBOOK_ALLOWANCE = 5_000_000  # Less, since parsed XML takes a hundred times its size.
WORKBOOK_BYTES = 1_000_000_000
SHEET_ROWS = 1_048_576  # Excel's own limit.

TOO_LONG = f"the record is longer than the limit of {RECORD_CHARACTERS:,} characters"
TOO_DEEP = f"the record is nested deeper than the limit of {NESTING} levels"
TOO_WIDE = f"the record has more than the limit of {COLUMNS:,} columns"


def too_long(place: str) -> InputError:
    return InputError(f"{place}: {TOO_LONG}. Split it, or look for a quote that is never closed.")


def too_wide(place: str) -> InputError:
    return InputError(f"{place}: {TOO_WIDE}. Remove those that you do not need.")


def check_packing(
    name: str, packed: int, unpacked: int, advice: str, allowance: int = UNPACKED_ALLOWANCE
) -> None:
    """Refuse a file that unpacks to far more than real data does."""
    if unpacked > allowance and unpacked > PACKING_RATIO * packed:
        raise InputError(
            f"{name} unpacks to more than the limit of {PACKING_RATIO} times its size. "
            f"If it is sound, {advice}."
        )
