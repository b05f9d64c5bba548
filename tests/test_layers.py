"""Imports point one way, as docs/architecture.md says."""

import ast
from pathlib import Path

import cluster_label

LAYERS = [
    ["cli"],
    ["service"],
    ["evaluation"],
    ["topics"],
    ["facets", "ranking"],
    ["documents"],
    ["engine"],
    ["files"],
    ["local", "text"],
]
DEPTH = {package: depth for depth, layer in enumerate(LAYERS) for package in layer}


def test_no_package_imports_one_beside_or_above_it():
    root, wrong = Path(cluster_label.__file__).parent, []
    for package, depth in DEPTH.items():
        for file in (root / package).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_text("utf-8"))):
                if isinstance(node, ast.ImportFrom) and node.module.startswith("cluster_label."):
                    other = node.module.split(".")[1]
                    if other != package and DEPTH.get(other, len(LAYERS)) <= depth:
                        wrong.append(f"{file.relative_to(root)} imports {other}")
    assert wrong == []
