"""Running a model's script, which gives the value of its last expression if it has printed nothing."""

import ast
import inspect
from types import ModuleType

from _guest import ending, program


def run(request: program.Request, main: ModuleType) -> None:
    name = request["name"]
    tree = compile(program.remember_source(request), name, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    assert isinstance(tree, ast.Module)
    last = tree.body[-1] if tree.body else None
    if isinstance(last, ast.Return) and last.value:
        last = ast.Expr(last.value)
    if isinstance(last, ast.Expr):
        tree.body.pop()
    value = evaluate(tree, name, main)
    if isinstance(last, ast.Expr):
        value = evaluate(ast.Expression(last.value), name, main)
    elif isinstance(last, ast.FunctionDef | ast.AsyncFunctionDef) and len(tree.body) == 1 and not request.get("isKept"):
        value = awaited(main.__dict__[last.name]())
    ending.flush_streams()
    if value is not None and not program.Output.has_printed:
        print(value if isinstance(value, str) else repr(value))


def evaluate(tree: ast.Module | ast.Expression, name: str, main: ModuleType) -> object:
    mode = "exec" if isinstance(tree, ast.Module) else "eval"
    code = compile(tree, name, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    return awaited(eval(code, main.__dict__))


def awaited(value: object) -> object:
    if not inspect.iscoroutine(value):
        return value
    import asyncio

    return asyncio.run(value)
