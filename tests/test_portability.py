"""What breaks only on another Python, found on whichever one runs the tests."""

import ast

from tests.support.manual import ROOT

FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef


def shadowed(source):
    """Names in a class's annotations that the class itself binds, there or further down.

    Python 3.14 evaluates annotations late, and then finds the attribute in place of the global.
    """
    for body in (node.body for node in ast.walk(ast.parse(source)) if type(node) is ast.ClassDef):
        for place, statement in enumerate(body):
            later = {name for one in body[place:] for name in bound_by(one)}
            for annotation in annotations_of(statement):
                names = (node for node in ast.walk(annotation) if isinstance(node, ast.Name))
                yield from ((name.lineno, name.id) for name in names if name.id in later)


def bound_by(statement):
    match statement:
        case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr()):
            return [name]
        case ast.Assign(targets=targets):
            return [target.id for target in targets if isinstance(target, ast.Name)]
    return [statement.name] if isinstance(statement, FUNCTIONS) else []


def annotations_of(statement):
    if isinstance(statement, FUNCTIONS):
        arguments = (node for node in ast.walk(statement.args) if isinstance(node, ast.arg))
        return filter(None, [statement.returns, *(one.annotation for one in arguments)])
    return [statement.annotation] if isinstance(statement, ast.AnnAssign) else []


def test_no_attribute_hides_a_name_that_an_annotation_needs():
    assert list(shadowed("class A:\n x: limits.Size\n limits: int = 1")) == [(2, "limits")]

    found = [
        f"{file.relative_to(ROOT)}:{line}: {name}"
        for file in sorted(ROOT.glob("app/**/*.py"))
        for line, name in shadowed(file.read_bytes())
    ]
    assert found == []
