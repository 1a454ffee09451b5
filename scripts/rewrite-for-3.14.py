"""Rewrites a folder's Python files, in place, without the syntax that 3.15 added. It serves only wine.sh."""

import ast
import sys
from pathlib import Path

for path in Path(sys.argv[1]).rglob("*.py"):
    tree = ast.parse(path.read_bytes())
    # A lazy import may close a circle, which an ordinary one can do only after the module's own definitions.
    tree.body.sort(
        key=lambda node: (
            2 if isinstance(node, ast.If) and "__main__" in ast.unparse(node.test) else getattr(node, "is_lazy", 0)
        )
    )
    for node in ast.walk(tree):
        match node:
            case ast.Import() | ast.ImportFrom():
                node.is_lazy = 0
            case ast.Expr(ast.Call(ast.Attribute(attr="set_lazy_imports" | "set_lazy_imports_filter"))):
                node.value = ast.Constant(None)
            case (
                ast.ListComp(elt=ast.Starred(value))
                | ast.SetComp(elt=ast.Starred(value))
                | ast.GeneratorExp(elt=ast.Starred(value))
            ):
                node.elt = ast.Name("_item")
                node.generators.append(ast.comprehension(node.elt, value, is_async=0))
            case ast.DictComp(key=mapping, value=None):
                node.key, node.value = ast.Name("_key"), ast.Name("_value")
                items = ast.Call(ast.Attribute(mapping, "items"))
                node.generators.append(ast.comprehension(ast.Tuple([node.key, node.value]), items, is_async=0))
    path.write_text(ast.unparse(tree), encoding="utf-8")
