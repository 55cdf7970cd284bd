from dataclasses import replace

STORY = """
scopes: [acme/payables, globex/sales]
users: {ana: {acme/payables: WRITER}, boss: {acme: ADMIN}, gus: {globex/sales: READER}}
agents: {bot: {home: acme/payables, actsForUsers: true}}
"""


class Company:
    """acme accepts the audience `app`. ana's subject is `a`, and boss's is `b`."""

    def __init__(self, world, signer):
        self.world, self.signer, self.admin = world, signer, world.api("acme")
        self.accept({"name": "app"})
        self.links = {user: self.link(user, user[0]) for user in ("ana", "boss")}

    def accept(self, *audiences, by=None, issuer=None):
        issuer = issuer or self.signer.url
        (by or self.admin).call("singleSignOnSet", issuer=issuer, audiences=audiences)

    def link(self, user, subject, by=None, **more):
        made = (by or self.admin).call("userLink", "key { id }", user=user, subject=subject, **more)
        return made["key"]["id"]

    def bearing(self, token):
        return replace(self.admin, secret=token)

    def signed_in(self, subject, *arguments, **claims):
        return self.bearing(self.signer.sign(subject, *arguments, **claims))


def who(api):
    return api.call("viewer", "actor { handle }")["actor"]["handle"]
