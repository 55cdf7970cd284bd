import re
from pathlib import Path

import pytest

import worklore.doctor  # noqa: F401  (it imports every feature, and so every handle)
from worklore.graph import Read, Statement
from worklore.graph.statement import CYPHER

STATEMENTS = sorted(Statement.by_name.values(), key=lambda statement: statement.name)
# These read all of a label on purpose.
MAY_SCAN = {"graph/applied_migrations", "backup/extent", "backup/occupied", "backup/clear"}
MAY_SCAN |= {name for name in Statement.by_name if name.startswith("doctor/")}
# These take a lock, and change nothing.
LOCKING_READS = {"knowledge/changes"}


def operators(plan):
    yield plan["operatorType"].partition("@")[0]
    for child in plan.get("children", ()):
        yield from operators(child)


def test_every_file_has_a_handle():
    root = Path(str(CYPHER))
    files = {file.relative_to(root).with_suffix("").as_posix() for file in root.glob("*/*.cypher")}
    assert {name for name in files if not name.startswith("migrations/")} == set(Statement.by_name)


@pytest.mark.parametrize("statement", STATEMENTS, ids=lambda statement: statement.name)
def test_a_statement_agrees_with_its_handle_and_scans_no_label(graph, statement):
    assert statement.text.startswith("CYPHER 5\n")
    code = re.sub(r"//.*", "", statement.text)
    declared = {field.alias for field in statement.params.model_fields.values()}
    assert set(re.findall(r"\$(\w+)", code)) == declared

    with graph._driver.session() as session:
        summary = session.run(f"EXPLAIN {statement.text}").consume()

    if isinstance(statement, Read) and statement.name not in LOCKING_READS:
        assert summary.query_type == "r"
    if statement.name not in MAY_SCAN:
        assert not [name for name in operators(summary.plan) if name.endswith("Scan")]
