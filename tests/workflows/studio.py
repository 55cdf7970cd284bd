"""A design tool's view of a world: workflows by name, through the API."""

import base64

from tests.workflows.builders import flow

WORKFLOW = "workflow { id head { id } }"
PAYABLES, CLAIMS, LEGAL = "acme/finance/ap/payables", "acme/finance/claims", "acme/legal"


def step(key, name=None, kind="TASK", **fields):
    return {"step": {"key": key, "kind": kind, "name": name or key, **fields}}


def edge(source, target):
    return {"edge": {"key": f"{source}>{target}", "source": source, "target": target}}


class Studio:
    """Versions are named `invoice.1`, `invoice.2`... and a workflow's name stands for its head."""

    def __init__(self, world):
        self.world = world
        self.ids = {}
        self.chains = {}

    def version(self, name):
        return self.ids[name] if "." in name else self.chains[name][-1]

    def name(self, id):
        return next(name for name, known in self.ids.items() if known == id)

    def do(self, caller, mutation, name, /, **input):
        workflow = self.world.api(caller).call(mutation, WORKFLOW, **input)["workflow"]
        self.ids[name] = workflow["id"]
        chain = self.chains.setdefault(name, [])
        if workflow["head"]["id"] not in chain:
            chain.append(workflow["head"]["id"])
            self.ids[f"{name}.{len(chain)}"] = chain[-1]
        return f"{name}.{len(chain)}"

    def create(self, caller, name, scope, paths="a>b>c", definition=None):
        definition = definition or flow(paths).model_dump(mode="json", exclude_defaults=True)
        input = {"scope": self.world.path(scope), "name": name, "definition": definition}
        return self.do(caller, "workflowCreate", name, **input)

    def upload(self, caller, name, scope, content, /, **input):
        content = content.encode() if isinstance(content, str) else content
        input |= {"contentBase64": base64.b64encode(content).decode()}
        input |= {"scope": self.world.path(scope), "workflow": self.ids.get(name)}
        return self.do(caller, "workflowImport", name, **input)

    def commit(self, caller, base, *edits, **input):
        input |= {"base": self.version(base), "edits": list(edits) or None}
        return self.do(caller, "workflowCommit", base.partition(".")[0], **input)

    def fork(self, caller, source, name, scope):
        input = {"version": self.version(source), "scope": self.world.path(scope), "name": name}
        return self.do(caller, "workflowFork", name, **input)

    def merge(self, caller, name, source=None, **input):
        input |= {"workflow": self.ids[name], "version": source and self.version(source)}
        return self.do(caller, "workflowMerge", name, **input)

    def workflow(self, caller, name, selection):
        return self.world.api(caller).call("workflow", selection, id=self.ids[name])

    def read(self, caller, version, selection):
        return self.world.api(caller).node(self.version(version), "WorkflowVersion", selection)

    def steps(self, version, caller="acme"):
        found = self.read(caller, version, "steps { key name }")["steps"]
        return {step["key"]: step["name"] for step in found}

    def diff(self, version, since, selection):
        asked = f'diff(from: "{self.version(since)}") {{ {selection} }}'
        return self.read("acme", version, asked)["diff"]
