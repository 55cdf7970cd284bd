"""The few moves that stories about runs are made of."""

PAYABLES = "acme/finance/ap/payables"


def record(world, caller, selection="id", /, *, at=PAYABLES, used=(), **input):
    input |= {"scope": world.path(at), "used": [world.versions.get(name, name) for name in used]}
    run = world.api(caller).call("runRecord", f"run {{ {selection} }}", **input)["run"]
    return run["id"] if selection == "id" else run


def review(world, caller, run, verdict="CONFIRMED", selection="id", /, **input):
    api = world.api(caller)
    given = api.call("runReview", f"review {{ {selection} }}", run=run, verdict=verdict, **input)
    return given["review"]["id"] if selection == "id" else given["review"]


def listed(world, caller, field="runs", **filter):
    page = world.api(caller).call(field, "nodes { id }", filter=filter, first=100)
    return [node["id"] for node in page["nodes"]]
