"""Every mark that a tenant holds in the end, read through the API."""

from tests.faults.history import Mark

_PAGE = "first: 200, after: $after"


def survey(tenant, url, history):
    admin = tenant.admin.at(url)
    assert admin.call("auditVerification", "intact")["intact"]
    logged = {
        id for entry in _all(admin, f"auditLog({_PAGE})", "targets") for id in entry["targets"]
    }
    found = set()
    for scope in tenant.scopes:
        found |= {Mark(scope, what) for what in _knowledge(admin, tenant, scope, logged)}
        found |= {Mark(scope, what) for what in _learning(admin, scope)}
        found |= {Mark(scope, what) for what in _departures(admin, scope, history)}
    return found


def _knowledge(admin, tenant, scope, logged):
    """An item counts only with its version and its audit entry, which land with it."""
    fields = "id text kind versions(first: 1) { nodes { text } }"
    for item in _all(admin, f"knowledge({_PAGE})", fields, inside=f'scope(path: "{scope}")'):
        audited = item["id"] in logged or item["kind"] == "LEARNING"
        if item["id"] == tenant.counters[scope]:
            inside = f'node(id: "{item["id"]}") {{ ... on Knowledge'
            for version in _all(admin, f"versions({_PAGE})", "number text", inside=inside):
                if version["text"] == f"{scope} revision {version['number']}":
                    yield f"revision {version['number']}"
        elif audited and item["versions"]["nodes"] == [{"text": item["text"]}]:
            yield item["text"].removeprefix(f"{scope} ")


def _learning(admin, scope):
    for run in _all(admin, f'runs({_PAGE}, filter: {{scope: "{scope}"}})', "runKey verdict"):
        yield f"run {run['runKey']}"
        if run["verdict"]:
            yield f"review {run['runKey']}"
    inbox = f'inbox({_PAGE}, filter: {{scope: "{scope}", states: [OPEN, APPROVED]}})'
    for proposal in _all(admin, inbox, "text state"):
        name = proposal["text"].removeprefix(f"{scope} ")
        yield f"proposed {name}"
        if proposal["state"] == "APPROVED":
            yield f"approved {name}"


def _departures(admin, scope, history):
    """These marks are absences, so they are looked for only where a write was tried."""
    tried = {mark.what for write in history.writes for mark in write.marks if mark.scope == scope}
    grants = _all(admin, f"grants({_PAGE})", "actor { handle }", inside=f'scope(path: "{scope}")')
    holders = {grant["actor"]["handle"] for grant in grants}
    runs = set(_learning(admin, scope))
    for handle in (what.removeprefix("revoked ") for what in tried if what.startswith("revoked ")):
        if handle not in holders:
            yield f"revoked {handle}"
        erasure = admin.call("erasure", "job { state }", actor=handle)
        if erasure and erasure["job"]["state"] == "DONE":
            yield f"erased {handle}"
        if f"run {handle}" not in runs:
            yield f"no run of {handle}"


def _all(admin, field, selection, inside=""):
    page = f"page: {field} {{ nodes {{ {selection} }} pageInfo {{ hasNextPage endCursor }} }}"
    query = "query($after: String) { " + (f"outer: {inside} {{ {page}" if inside else page)
    query += "}" * (query.count("{") - query.count("}"))
    after = None
    while True:
        answer = admin.query(query, after=after)
        found = answer.get("outer", answer)["page"]
        yield from found["nodes"]
        if not found["pageInfo"]["hasNextPage"]:
            return
        after = found["pageInfo"]["endCursor"]
