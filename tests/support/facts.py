"""What a story did, in its own names. Nothing here comes from the server's answers."""

from itertools import count
from typing import NamedTuple


class Who(NamedTuple):
    actor: str
    user: str | None
    environment: str

    @classmethod
    def parse(cls, caller):
        rest, _, environment = caller.partition("@")
        actor, _, user = rest.partition(" for ")
        return cls(actor, user or None, environment or "PRODUCTION")


def above(path):
    """A scope and its ancestors, nearest first."""
    parts = [] if path == "platform" else path.split("/")
    return ["/".join(parts[:depth]) for depth in range(len(parts), 0, -1)] + ["platform"]


class Facts:
    def __init__(self):
        self.scopes = {"platform": "PLATFORM"}
        self.actors = {}
        self.items = {}
        self._order = count()
        self.add_actor("operator", "platform", roles={"platform": ["ADMIN"]})

    @property
    def tenants(self):
        return [path for path, level in self.scopes.items() if level == "ORGANIZATION"]

    def add_actor(self, handle, organization, **more):
        defaults = {
            "roles": {},
            "home": None,
            "actsForUsers": False,
            "writeScopes": ["SESSION", "RUN", "USER", "AGENT"],
            "defaultWriteScope": "AGENT",
        }
        self.actors[handle] = defaults | more | {"organization": organization}

    def is_agent(self, handle):
        return handle in self.actors and self.actors[handle]["home"] is not None

    def members(self, organization):
        return [
            handle
            for handle, actor in self.actors.items()
            if actor["organization"] == organization != handle and not actor["home"]
        ]

    def callers(self):
        callers = list(self.actors)
        for handle, actor in self.actors.items():
            if actor["actsForUsers"]:
                users = [*self.members(actor["organization"]), "guest"]
                callers += [f"{handle} for {user}" for user in users]
        others = {item["environment"] for item in self.items.values()} - {"PRODUCTION"}
        return callers + [f"{caller}@{other}" for caller in callers for other in sorted(others)]

    def place(self, who, given):
        """An item with its defaults filled in, as the design's table of agents' writes has them."""
        writer = self.actors[who.actor]
        item = dict.fromkeys(("about", "actor", "key", "session", "runKey", "document", "scope"))
        item |= {"kind": "MEMORY", "overrides": []} | given
        if not item["about"] and not item["actor"] and writer["home"]:
            item["actor"] = who.user or (
                who.actor if writer["defaultWriteScope"] == "AGENT" else None
            )
        if item["actor"]:
            item["about"] = "AGENT" if self.is_agent(item["actor"]) else "USER"
        item["about"] = item["about"] or "ALL"
        item["owner"] = who.actor if item["session"] or item["runKey"] else None
        if item["actor"] and item["about"] == "USER":
            item["owner"] = item["actor"]
        if not item["scope"]:
            if item["session"] or item["runKey"] or item["document"] or item["actor"] == who.actor:
                item["scope"] = writer["home"]
            elif item["owner"]:
                item["scope"] = writer["organization"]
            else:
                level = writer["defaultWriteScope"]
                item["scope"] = next(s for s in above(writer["home"]) if self.scopes[s] == level)
        return item | {
            "environment": who.environment,
            "organization": writer["organization"],
            "unreviewed": self.is_agent(who.actor),
            "retired": False,
        }

    def approve(self, name):
        self.items[name] |= {"pending": None, "unreviewed": False, "order": next(self._order)}

    def add_item(self, name, who, given):
        item = self.place(who, given)
        order = self.items[name]["order"] if name in self.items else next(self._order)
        self.items[name] = item | {"name": name, "order": order}
