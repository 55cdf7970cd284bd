"""The steps from a run to a decision, told in the world of `tests/worlds/company.yaml`."""

PAYABLES = "acme/finance/ap/payables"
CLAIMS = "acme/finance/claims"
DAY_FIRST = "This supplier writes dates with the day first."


class Story:
    def __init__(self, world):
        self.world = world
        self.api = world.api
        self.path = world.path
        self.contributed = []

    def close(self):
        """Every world inherits from the platform, so none leaves anything there."""
        self.api("operator").call("forget", ids=self.contributed)

    def policy(self, scope="acme", **settings):
        self.api("acme").call("policySet", scope=self.path(scope), settings=settings)

    def remember(self, text, by="ana", scope=PAYABLES, **item):
        return self.api(by).remember(text=text, scope=scope and self.path(scope), **item)["id"]

    def run(self, by="bot", scope=PAYABLES, using=(), **run):
        used = [self.item(by, id, "versions { nodes { id } }")["versions"] for id in using]
        run |= {"scope": self.path(scope), "used": [found["nodes"][0]["id"] for found in used]}
        return self.api(by).call("runRecord", "run { id }", **run)["run"]["id"]

    def review(self, run=None, verdict="CORRECTED", by="rev", **review):
        review |= {"run": run or self.run(), "verdict": verdict}
        return self.api(by).call("runReview", "review { id }", **review)["review"]["id"]

    def propose(self, text=DAY_FIRST, by="ana", scope=PAYABLES, **input):
        if "reviews" not in input:
            input["reviews"] = [self.review(self.run(by))]
        return self.open(by, "learningPropose", scope=self.path(scope), text=text, **input)

    def promote(self, item, to="acme/finance", by="ana", **input):
        return self.open(by, "promotionPropose", knowledge=item, to=self.path(to), **input)

    def open(self, by, mutation, /, **input):
        return self.api(by).call(mutation, "proposal { id }", **input)["proposal"]["id"]

    def decide(self, proposal, by="rev", approve=True, **input):
        """The id of the item that it gave, if the decider may read one."""
        input |= {"proposal": proposal, "approve": approve}
        decided = self.api(by).call("proposalDecide", "proposal { result { id } }", **input)
        return (decided["proposal"]["result"] or {}).get("id")

    def learn(self, text=DAY_FIRST, **input):
        return self.decide(self.propose(text, **input))

    def item(self, caller, id, selection):
        return self.api(caller).node(id, "Knowledge", selection)

    def proposal(self, caller, id, selection):
        return self.api(caller).node(id, "Proposal", selection)

    def state(self, id, caller="acme"):
        return self.proposal(caller, id, "state")["state"]

    def inbox(self, caller, **filter):
        return ids(self.api(caller).call("inbox", "nodes { id }", filter=filter)["nodes"])

    def recall(self, caller, scope=PAYABLES):
        view = self.world.view(caller, "items { knowledge { text } }", scope)
        return [item["knowledge"]["text"] for item in view["items"]]

    def lineage(self, caller, item, direction="BACK", first=1000):
        """Every page's edges in order, and the nodes by id. None if the item is hidden."""
        selection = """edges { source type target } nodes { id kind summary }
          pageInfo { hasNextPage endCursor }"""
        edges, nodes, after = [], {}, None
        while True:
            arguments = {"direction": direction, "first": first, "after": after}
            page = self.api(caller).call("lineage", selection, knowledge=item, **arguments)
            if page is None:
                return None
            edges += [tuple(edge.values()) for edge in page["edges"]]
            nodes |= {node["id"]: node for node in page["nodes"]}
            if not page["pageInfo"]["hasNextPage"]:
                return edges, nodes
            after = page["pageInfo"]["endCursor"]


def ids(nodes):
    return [node["id"] for node in nodes]
