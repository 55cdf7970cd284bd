"""The gate's story, continued."""

from tests.gate import story
from tests.gate.story import CLAIMS, PAYABLES, ids

__all__ = ["CLAIMS", "PAYABLES", "Story", "ids"]


class Story(story.Story):
    def queue(self, caller="rev", scope=None, **arguments):
        """Each item's reasons, with the other item where there is one."""
        selection = "totalCount nodes { knowledge { id } findings { reason other { id } } }"
        arguments |= {"scope": scope and self.path(scope), "first": 100}
        page = self.api(caller).call("reviewQueue", selection, **arguments)
        assert page["totalCount"] == len(page["nodes"])
        return {
            entry["knowledge"]["id"]: [
                (one["reason"], one["other"]["id"]) if one["other"] else one["reason"]
                for one in entry["findings"]
            ]
            for entry in page["nodes"]
        }

    def confirm(self, *items, by="rev"):
        self.api(by).call("confirm", ids=items)

    def consolidate(self, by="rev", scope="acme/finance"):
        found = self.api(by).call(
            "consolidate", "retiredCount suggestedCount", scope=self.path(scope)
        )
        return tuple(found.values())

    def status(self, item, caller="rev"):
        return self.item(caller, item, "status")["status"]

    def audited(self, action, caller="acme"):
        log = self.api(caller).call("auditLog", "nodes { targets }", filter={"action": action})
        return [sorted(entry["targets"]) for entry in log["nodes"]]
