"""The package's modules have no import cycle, deferred and type-only imports included."""

import ast
from graphlib import TopologicalSorter


def list_imported_modules(path, module_names):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in module_names else node.module


def test_import_graph_is_acyclic(root):
    paths = {
        ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (root / "paizhuo").rglob("*.py")
    }
    graph = {name: set(list_imported_modules(path, paths)) & paths.keys() for name, path in paths.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(paths) > 100
