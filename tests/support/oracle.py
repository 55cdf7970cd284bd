"""The design, restated in slow and obvious Python. It imports nothing from `worklore`."""

from tests.support.facts import Who, above

LADDER = ["READER", "WRITER", "REVIEWER", "ADMIN"]
OVERSEERS = {"REVIEWER", "ADMIN", "AUDITOR"}


def parties(facts, who):
    """Those whose rights all count: a guest is not among the actors, and narrows nothing."""
    return [facts.actors[handle] for handle in (who.actor, who.user) if handle in facts.actors]


def footholds(actor, roles=None):
    held = [scope for scope, its in actor["roles"].items() if roles is None or roles & set(its)]
    return held + ([actor["home"]] if actor["home"] and roles is None else [])


def covers(foothold, scope):
    return foothold == scope or (foothold in above(scope) and foothold != "platform")


def has(facts, who, roles, scope):
    return all(any(covers(f, scope) for f in footholds(a, roles)) for a in parties(facts, who))


def stands(facts, who, scope, roles=None):
    return all(
        any(covers(f, scope) or scope in above(f) for f in footholds(actor, roles))
        for actor in parties(facts, who)
    )


def sees(facts, who, scope):
    return stands(facts, who, scope) or scope in above(facts.actors[who.actor]["organization"])


def is_self(facts, who, handle, item):
    same_tenant = item["organization"] == facts.actors[who.actor]["organization"]
    return same_tenant and handle in (who.actor, who.user)


def is_meant_for(facts, who, item):
    if item["owner"] and not is_self(facts, who, item["owner"], item):
        return False
    if item["actor"]:
        return is_self(facts, who, item["actor"], item)
    agent = facts.is_agent(who.actor)
    return {"ALL": True, "AGENT": agent, "USER": not agent or bool(who.user)}[item["about"]]


def reads(facts, who, item):
    scope = item["scope"]
    if item["environment"] != who.environment:
        return False
    if proposer := item.get("pending"):
        own = is_self(facts, who, proposer, item) and sees(facts, who, scope)
        return own or has(facts, who, OVERSEERS, scope)
    if item["owner"]:
        return is_self(facts, who, item["owner"], item) and sees(facts, who, scope)
    if not stands(facts, who, scope):
        return False
    if is_meant_for(facts, who, item):
        return True
    if not item["actor"]:
        return stands(facts, who, scope, OVERSEERS)
    home = facts.actors[item["actor"]]["home"]
    return has(facts, who, OVERSEERS, scope) or has(facts, who, OVERSEERS, home)


def waits(facts, who, item):
    """Under the default policy."""
    shared = not (item["owner"] or item["document"] or item["actor"] == who.actor)
    wide = facts.scopes[item["scope"]] in ("DEPARTMENT", "ORGANIZATION")
    return facts.is_agent(who.actor) and shared and wide


def may_write(facts, who, item):
    """For an item as `Facts.place` fills it in."""
    writer, scope = facts.actors[who.actor], item["scope"]
    bound = [name for name in ("session", "runKey", "document") if item[name]]
    if not reads(facts, who, item):
        return False
    if item["kind"] == "GUIDELINE" and (bound or item["owner"]):
        return False
    if scope == "platform" and (who.actor != "operator" or item["owner"] or item["actor"]):
        return False
    if home := writer["home"]:
        if bound:
            needed = bound[0].removesuffix("Key").upper()
        elif item["owner"] or item["actor"] == who.actor:
            needed = item["about"]
        else:
            needed = facts.scopes[scope]
        if needed not in writer["writeScopes"] or not (scope in above(home) or covers(home, scope)):
            return False

    if item["kind"] != "MEMORY":
        least = "ADMIN" if item["kind"] == "GUIDELINE" else "REVIEWER"
    elif item["owner"]:
        return bool(home or footholds(writer, set(LADDER)))
    elif home and item["actor"] in (None, who.actor):
        return True
    else:
        least = "REVIEWER" if item["about"] == "AGENT" else "WRITER"
    return has(facts, who, set(LADDER[LADDER.index(least) :]), scope)


def precedence(item, path):
    audiences = [("USER", True), ("AGENT", True), ("USER", False), ("AGENT", False), ("ALL", False)]
    return (
        item["kind"] != "GUIDELINE",
        bool(item["document"]),
        not item["runKey"],
        not item["session"],
        path.index(item["scope"]),
        audiences.index((item["about"], bool(item["actor"]))),
        ["GUIDELINE", "SKILL", "LEARNING", "MEMORY"].index(item["kind"]),
        -item["order"],
    )


def hides(earlier, later):
    if later["kind"] == "GUIDELINE" or earlier["document"]:
        return False
    if earlier["unreviewed"] and earlier["kind"] == "MEMORY" and later["kind"] != "MEMORY":
        return False
    same_key = earlier["key"] and earlier["key"] == later["key"]
    return same_key or later["name"] in earlier["overrides"]


def expect(facts, caller, scope, session=None, runKey=None, documents=(), query=None):
    """What `World.observe` must find. A query changes the order, and nothing else."""
    who, path = Who.parse(caller), above(scope)
    if not stands(facts, who, scope):
        return "NOT_FOUND"
    passed = [
        item
        for item in facts.items.values()
        if item["scope"] in path
        and not item["retired"]
        and not item.get("pending")
        and reads(facts, who, item)
        and is_meant_for(facts, who, item)
        and item["session"] in (None, session)
        and item["runKey"] in (None, runKey)
        and item["document"] in (None, *documents)
    ]
    passed.sort(key=lambda item: precedence(item, path))

    def shown_for(item):
        hiders = [other for other in passed[: passed.index(item)] if hides(other, item)]
        return shown_for(hiders[0]) if hiders else item

    def hidden_under(item):
        return sorted(o["name"] for o in passed if o is not item and shown_for(o) is item)

    shown = [item for item in passed if shown_for(item) is item]
    rules = [item for item in shown if item["kind"] == "GUIDELINE"]
    rules.sort(key=lambda rule: (-path.index(rule["scope"]), rule["order"]))
    return {
        "guidelines": [(rule["name"], hidden_under(rule)) for rule in rules],
        "items": {
            item["name"]: (path.index(item["scope"]), hidden_under(item))
            for item in shown
            if item not in rules
        },
        "prompt": {item["name"] for item in shown},
        "omitted": {"OVERRIDDEN": len(passed) - len(shown)} if passed != shown else {},
    }


def survey(facts, caller):
    """What `World.survey` must find."""
    who = Who.parse(caller)
    readable = {name: item for name, item in facts.items.items() if reads(facts, who, item)}
    approved = {name: item for name, item in readable.items() if not item.get("pending")}
    active = {name: item for name, item in approved.items() if not item["retired"]}
    lists = {
        scope: sorted(name for name, item in active.items() if item["scope"] == scope)
        for scope in facts.scopes
        if sees(facts, who, scope)
    }
    return {
        "lists": lists,
        "counts": {scope: len(names) for scope, names in lists.items()},
        "links": {
            (name, target)
            for name, item in active.items()
            for target in item["overrides"]
            if target in readable
        },
        "items": set(readable),
        "versions": set(approved),
    }
