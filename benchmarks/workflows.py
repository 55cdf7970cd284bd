"""Ancestry, import and diff over HTTP: `python -m benchmarks.workflows [--versions N]`."""

import argparse
import base64
import statistics
from collections.abc import Callable
from itertools import count

from benchmarks.harness import Caller, Report, median, scratch_folder, serving, timed

SCOPE = "bench/studio"
WORKFLOW = "workflow { id head { id } }"
VIEWER = "{ viewer { __typename } }"
PAGE = "{ nodes { distance version { id } } pageInfo { hasNextPage endCursor } }"
ANCESTORS = "query($id: ID!) { workflow(id: $id) { head { ancestors" + PAGE + "} } }"
EVERY_ANCESTOR = ANCESTORS.replace("ancestors", "ancestors(first: 1000)")
ANCESTORS_OF_VERSION = (
    "query($id: ID!) { node(id: $id) { ... on WorkflowVersion { ancestors" + PAGE + "} } }"
)
DIFF = """query($id: ID!, $from: ID!) { node(id: $id) { ... on WorkflowVersion { diff(from: $from) {
  added { key } removed { key } steps { changed { after { key } fields { field before after } } }
} } } }"""
HISTORY = """query($id: ID!) { workflow(id: $id) { head {
  steps { lastChange { version { id } } } } } }"""


def bpmn(steps: int, revision: int = 0) -> str:
    """A chain of service tasks with its diagram. Each revision reconfigures every tenth."""
    process, diagram = [], []
    for n in range(steps):
        topic = f"topic{n}-{revision if n % 10 == 0 else 0}"
        process.append(f'<serviceTask id="s{n}" name="Step {n}" camunda:topic="{topic}"/>')
        bounds = f'<dc:Bounds x="{150 * n}" y="0" width="100" height="80"/>'
        diagram.append(f'<di:BPMNShape bpmnElement="s{n}">{bounds}</di:BPMNShape>')
        if n:
            process.append(f'<sequenceFlow id="f{n}" sourceRef="s{n - 1}" targetRef="s{n}"/>')
    document = f"""<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
      xmlns:di="http://www.omg.org/spec/BPMN/20100524/DI"
      xmlns:dc="http://www.omg.org/spec/DD/20100524/DC"
      xmlns:camunda="http://camunda.org/schema/1.0/bpmn">
      <process id="chain">{"".join(process)}</process>
      <di:BPMNDiagram><di:BPMNPlane bpmnElement="chain">{"".join(diagram)}</di:BPMNPlane>
      </di:BPMNDiagram></definitions>"""
    return base64.b64encode(document.encode()).decode()


def grow_history(admin: Caller, versions: int) -> str:
    """In every ten versions: a fork, four edits on each side, and a merge."""
    names = count()

    def edit(head: str, key: str) -> str:
        edits = [{"step": {"key": key, "kind": "TASK", "name": f"Name {next(names)}"}}]
        done = admin.do("workflowCommit", WORKFLOW, base=head, edits=edits)
        return str(done["workflow"]["head"]["id"])

    main = admin.do("workflowImport", WORKFLOW, scope=SCOPE, contentBase64=bpmn(10))["workflow"]
    for _ in range(versions // 10):
        ours = main["head"]["id"]
        fork = admin.do("workflowFork", WORKFLOW, version=ours, scope=SCOPE)["workflow"]
        theirs = fork["head"]["id"]
        for _ in range(4):
            ours, theirs = edit(ours, "s1"), edit(theirs, "s2")
        main = admin.do("workflowMerge", WORKFLOW, workflow=main["id"], version=theirs)["workflow"]
    return str(main["id"])


def in_turns(*calls: Callable[[object], object], rounds: int) -> list[float]:
    """Each call's median. Taking turns gives each the same machine, and the first half warms up."""
    times = [[timed(call, [None])[0] for call in calls] for _ in range(2 * rounds)]
    return [statistics.median(column) for column in zip(*times[rounds:], strict=True)]


def measure_ancestry(report: Report, admin: Caller, versions: int) -> None:
    small, large = grow_history(admin, versions // 10), grow_history(admin, versions)
    assert len(admin.ask(ANCESTORS, id=large)["head"]["ancestors"]["nodes"]) == 20
    bare, page = in_turns(
        lambda _: admin.ask(VIEWER), lambda _: admin.ask(ANCESTORS, id=large), rounds=1000
    )
    report.add("Bare viewer query", bare, "ms")
    report.add(f"20 ancestors of {versions:,} versions, {versions // 10} merges", page, "ms")
    report.add("  against the viewer query", page / bare, "times", at_most=3)

    # A server keeps the past that it has read, so a version asked about once is the dearer case.
    past = admin.ask(EVERY_ANCESTOR, id=large)["head"]["ancestors"]["nodes"]
    unasked = [one["version"]["id"] for one in past[: versions // 2]]
    bare, fresh = in_turns(
        lambda _: admin.ask(VIEWER),
        lambda _: admin.ask(ANCESTORS_OF_VERSION, id=unasked.pop()),
        rounds=len(unasked) // 2,
    )
    report.add("The same, the first time that a version is asked", fresh, "ms")
    report.add("  against the viewer query", fresh / bare, "times")
    few, many = in_turns(
        lambda _: admin.ask(HISTORY, id=small), lambda _: admin.ask(HISTORY, id=large), rounds=10
    )
    report.add(f"Who last changed each step, over {versions:,} versions", many, "ms")
    report.add("  against a tenth of the versions", many / few, "times", at_most=12)


def measure_size(admin: Caller, steps: int) -> tuple[float, float]:
    first, second = bpmn(steps), bpmn(steps, revision=1)

    def upload(content: str, workflow: str | None = None) -> dict[str, dict[str, str]]:
        input = {"scope": SCOPE, "contentBase64": content, "workflow": workflow}
        return dict(admin.do("workflowImport", WORKFLOW, **input)["workflow"])

    old = upload(first)
    pair = {"id": upload(second, str(old["id"]))["head"]["id"], "from": old["head"]["id"]}
    assert len(admin.ask(DIFF, **pair)["diff"]["steps"]["changed"]) == steps // 10
    return median(upload, [first] * 7), median(lambda _: admin.ask(DIFF, **pair), range(7))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--versions", type=int, default=1000)
    parser.add_argument("--steps", type=int, default=500)
    options = parser.parse_args()
    report = Report("Workflows")
    with scratch_folder() as folder, serving(folder) as server:
        admin = server.organization("bench")
        admin.do("scopeCreate", parent="bench", level="WORKSPACE", slug="studio")
        measure_ancestry(report, admin, options.versions)
        large, small = measure_size(admin, 10 * options.steps), measure_size(admin, options.steps)
        for what, some, more in zip(("Import", "Diff"), small, large, strict=True):
            report.add(f"{what} of {options.steps:,} steps", some, "ms", at_most=1000)
            report.add("  ten times the steps", more / some, "times", at_most=12)
    report.finish()


if __name__ == "__main__":
    main()
