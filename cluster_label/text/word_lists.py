"""The lists and tables that ship with the package."""

from pathlib import Path


def listed(name: str) -> list[str]:
    """The entries of a file, which white space parts. Lines that start with # are comments."""
    lines = (Path(__file__).parent / f"{name}.txt").read_text("utf-8").splitlines()
    return " ".join([line for line in lines if not line.startswith("#")]).split()
