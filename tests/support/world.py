"""A story in YAML, played through the API, with the facts that the oracle needs kept aside.

scopes: [acme/finance/payables]   # parents are implied: leaves are workspaces, others departments
groups: [acme/finance]            # unless they are named here
users:
  ana: {acme/finance: WRITER}     # a role, or a list of roles
agents:
  bot: {home: acme/finance/payables, actsForUsers: true, roles: {acme/legal: READER}}
knowledge:
  two: {scope: acme, key: checks, text: Invoices pass two checks.}  # any KnowledgeInput field
  mine: {by: bot for ana, text: Ana likes tables., overrides: [two]}

A caller is `ana`, `bot for ana`, `ana@TEST`, `operator`, or `acme` for that organization's admin.
"""

import secrets
from itertools import product

from tests.support import oracle
from tests.support.api import Api, Refused
from tests.support.facts import Facts, Who

_VIEW = """guidelineExplanations { knowledge { id } overrides { id } }
items { distance knowledge { id } overrides { id } } prompt omitted { reason count }"""
_VERSION = "versions(first: 1) { nodes { id } }"
_LISTS = """scopes(under: "platform", first: 30) { nodes { path knowledge(first: 50) {
  totalCount nodes { id overrides { id } } } } }"""


class World:
    def __init__(self, operator):
        self.facts = Facts()
        self.ids = {}
        self.versions = {}
        self.proposals = {}
        self._suffix = f"-{secrets.token_hex(4)}"
        self._operator = operator
        self._secrets = {("operator", "PRODUCTION"): operator.secret}

    def load(self, story):
        paths = story.get("scopes", [])
        for path in paths:
            parts = path.split("/")
            for depth in range(1, len(parts) + 1):
                here = "/".join(parts[:depth])
                leaf = not any(other.startswith(f"{here}/") for other in paths)
                group = here in story.get("groups", ())
                self.add_scope(here, "GROUP" if group else "WORKSPACE" if leaf else "DEPARTMENT")
        for handle, roles in story.get("users", {}).items():
            self.add_user(handle, roles)
        for handle, settings in story.get("agents", {}).items():
            self.add_agent(handle, **settings)
        for name, item in story.get("knowledge", {}).items():
            self.remember(name, **item)
        return self

    def close(self):
        """Every world inherits from the platform, so none leaves anything there."""
        for name, item in list(self.facts.items.items()):
            if item["scope"] == "platform":
                self.forget(f"operator@{item['environment']}", name)

    # Names

    def path(self, path):
        """The real path of a scope of the story."""
        first, slash, rest = path.partition("/")
        return path if path == "platform" else f"{first}{self._suffix}{slash}{rest}"

    def plain(self, text):
        return text.replace(self._suffix, "")

    def names(self, nodes):
        known = {id: name for name, id in self.ids.items()}
        return [known[node["id"]] for node in nodes]

    def api(self, caller):
        who = Who.parse(caller)
        if (who.actor, who.environment) not in self._secrets:
            tenant = self.facts.actors[who.actor]["organization"]
            issuer = self.api("operator" if tenant == "platform" else tenant)
            handle = "admin" if who.actor == tenant else who.actor
            key = issuer.call("keyCreate", "secret", actor=handle, environment=who.environment)
            self._secrets[who.actor, who.environment] = key["secret"]
        return Api(self._operator.url, self._secrets[who.actor, who.environment], who.user)

    def admin(self, path):
        return self.api("operator" if path == "platform" else path.partition("/")[0])

    # Actions

    def add_scope(self, path, level):
        if path in self.facts.scopes:
            return
        parent, _, slug = path.rpartition("/")
        if parent:
            self.admin(path).call("scopeCreate", parent=self.path(parent), level=level, slug=slug)
        else:
            created = self._operator.call("organizationCreate", "secret", slug=self.path(path))
            self._secrets[path, "PRODUCTION"] = created["secret"]
            self.facts.add_actor(path, path, roles={path: ["ADMIN"]})
        self.facts.scopes[path] = level if parent else "ORGANIZATION"

    def add_user(self, handle, roles):
        tenant = next(iter(roles or self.facts.tenants)).partition("/")[0]
        self.api(tenant).call("userCreate", handle=handle)
        self.facts.add_actor(handle, tenant)
        self._grant_all(handle, roles)

    def add_agent(self, handle, home, roles=None, **settings):
        self.admin(home).call("agentCreate", handle=handle, home=self.path(home), **settings)
        self.facts.add_actor(handle, home.partition("/")[0], home=home, **settings)
        self._grant_all(handle, roles)

    def _grant_all(self, handle, roles):
        for scope, held in (roles or {}).items():
            for role in [held] if isinstance(held, str) else held:
                self.grant(handle, scope, role)

    def grant(self, handle, scope, role):
        self.admin(scope).call("roleGrant", actor=handle, scope=self.path(scope), role=role)
        self.facts.actors[handle]["roles"].setdefault(scope, []).append(role)

    def remember(self, name, by=None, **item):
        item.setdefault("text", f"This is {name}.")
        by = by or ("operator" if item["scope"] == "platform" else item["scope"].partition("/")[0])
        sent = dict(item, overrides=[self.ids[other] for other in item.get("overrides", ())])
        if "scope" in item:
            sent["scope"] = self.path(item["scope"])
        stored = self.api(by).remember(f"id proposal {{ id }} {_VERSION}", **sent)
        if stored["id"] not in self.ids.values():
            self.ids[name] = stored["id"]
        self.versions[name] = next((one["id"] for one in stored["versions"]["nodes"]), "none")
        self.facts.add_item(name, who := Who.parse(by), item)
        if oracle.waits(self.facts, who, self.facts.items[name]):
            self.facts.items[name]["pending"] = who.user or who.actor
            self.proposals[name] = stored["proposal"]["id"]
        return stored["id"]

    def approve(self, caller, name):
        selection = f"proposal {{ result {{ {_VERSION} }} }}"
        decided = self.api(caller).call(
            "proposalDecide", selection, proposal=self.proposals[name], approve=True
        )
        self.versions[name] = decided["proposal"]["result"]["versions"]["nodes"][0]["id"]
        self.facts.approve(name)

    def retire(self, caller, name):
        self.api(caller).call("retire", id=self.ids[name])
        self.facts.items[name]["retired"] = True

    def restore(self, caller, name):
        self.api(caller).call("restore", id=self.ids[name])
        self.facts.items[name]["retired"] = False

    def forget(self, caller, name):
        self.api(caller).call("forget", ids=[self.ids[name]])
        del self.facts.items[name]

    def set_policy(self, scope, **settings):
        self.admin(scope).call("policySet", scope=self.path(scope), settings=settings)

    # Observations

    def view(self, caller, selection, at=None, **input):
        return self.api(caller).call("recall", selection, scope=at and self.path(at), **input)

    def recall(self, caller, at=None, **input):
        items = self.view(caller, "items { knowledge { id } }", at, **input)["items"]
        return self.names(item["knowledge"] for item in items)

    def listed(self, caller, at, filter=None):
        query = """query($path: String!, $filter: KnowledgeFilter) {
          scope(path: $path) { knowledge(first: 100, filter: $filter) { nodes { id } } } }"""
        found = self.api(caller).query(query, path=self.path(at), filter=filter)
        return self.names(found["scope"]["knowledge"]["nodes"])

    def standpoints(self):
        return list(product(self.facts.callers(), self.facts.scopes))

    def observe(self, caller, scope, **input):
        """What recall gives a caller in one scope, or the code that it is refused with."""
        try:
            view = self.view(caller, _VIEW, scope, budget=100_000, limit=1000, **input)
        except Refused as refusal:
            return refusal.code

        def name(entry):
            return self.names([entry["knowledge"]])[0]

        def hides(entry):
            return sorted(self.names(entry["overrides"]))

        return {
            "guidelines": [(name(rule), hides(rule)) for rule in view["guidelineExplanations"]],
            "items": {name(item): (item["distance"], hides(item)) for item in view["items"]},
            "prompt": {n for n, item in self.facts.items.items() if item["text"] in view["prompt"]},
            "omitted": {count["reason"]: count["count"] for count in view["omitted"]},
        }

    def survey(self, caller):
        """Every other way to read: the tree, lists, counts, links, and lookups of every id."""
        lookups = "".join(
            f' {kind}_{number}: node(id: "{ids[name]}") {{ id }}'
            for number, name in enumerate(self.ids)
            for kind, ids in (("item", self.ids), ("version", self.versions))
        )
        found = self.api(caller).query(f"{{ {_LISTS} {lookups} }}")
        lists = {
            self.plain(scope["path"]): scope["knowledge"] for scope in found["scopes"]["nodes"]
        }
        return {
            "lists": {path: sorted(self.names(page["nodes"])) for path, page in lists.items()},
            "counts": {path: page["totalCount"] for path, page in lists.items()},
            "links": {
                (self.names([item])[0], target)
                for page in lists.values()
                for item in page["nodes"]
                for target in self.names(item["overrides"])
            },
            "items": {name for n, name in enumerate(self.ids) if found[f"item_{n}"]},
            "versions": {name for n, name in enumerate(self.ids) if found[f"version_{n}"]},
        }

    def check(self, **input):
        """Hold every caller's every read path against the oracle."""
        for caller in self.facts.callers():
            assert self.survey(caller) == oracle.survey(self.facts, caller), caller
        for caller, scope in self.standpoints():
            expected = oracle.expect(self.facts, caller, scope, **input)
            assert self.observe(caller, scope, **input) == expected, (caller, scope)
