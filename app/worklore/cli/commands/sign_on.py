"""Single sign-on."""

from typing import Annotated, get_args

import typer

from worklore.cli.inputs import Yes
from worklore.cli.registry import Panel, command, group
from worklore.cli.session import Session
from worklore.cli.text import words
from worklore.client import InvalidInput
from worklore.client.calls.keys import Environment
from worklore.client.calls.sign_on import NewAudience, SingleSignOn

sso = group("sso", "Let people sign in with OpenID Connect tokens.", Panel.ORGANIZATION, "show")

_FORM = "[ENVIRONMENT=]NAME"


@command(sso)
def show(cli: Session) -> None:
    """Show whose tokens your organization accepts."""
    status = cli.lore.sign_on()
    fields = _fields(status.single_sign_on) if status.single_sign_on else {"Issuer": "none"}
    cli.record(status, fields | {"Allowed issuers": "\n".join(status.allowed_issuers) or "none"})


@command(sso, "set")
def set_sign_on(
    cli: Session,
    issuer: Annotated[str, typer.Argument(help="Its address, as tokens have it in `iss`.")],
    explorer: Annotated[
        list[str] | None,
        typer.Option(metavar=_FORM, help="The id of the client that the explorer signs in as."),
    ] = None,
    audience: Annotated[
        list[str] | None, typer.Option(metavar=_FORM, help="Another audience to accept.")
    ] = None,
    yes: Yes = False,
) -> None:
    """Accept an issuer's tokens, for just these audiences. They lead to production by default."""
    audiences = [_audience(text, explorer=True) for text in explorer or ()]
    audiences += [_audience(text, explorer=False) for text in audience or ()]
    if not audiences:
        raise InvalidInput("Name what tokens are issued for, with --explorer or --audience.")
    if (present := cli.lore.sign_on().single_sign_on) and present.issuer != issuer:
        cli.confirm(f"Revoke every link to {present.issuer}?", yes)
    made = cli.lore.set_sign_on(issuer, audiences)
    cli.record(made, _fields(made))


@command(sso)
def remove(cli: Session, yes: Yes = False) -> None:
    """Stop accepting tokens, and revoke every link."""
    cli.confirm("Turn off single sign-on, and revoke every link?", yes)
    done = cli.lore.remove_sign_on()
    cli.say(done, f"Single sign-on is off. Links revoked: {done.revoked:,}.")


@command(sso)
def link(
    cli: Session,
    member: Annotated[str, typer.Argument(help="A member, by handle or id.")],
    subject: Annotated[str, typer.Argument(help="Their tokens' `sub`.")],
    environment: Annotated[
        Environment, typer.Option(case_sensitive=False, help="Where their tokens will work.")
    ] = "PRODUCTION",
) -> None:
    """Let a subject's tokens act as a member. `worklore key revoke` ends the link."""
    made = cli.lore.link_user(member, subject, environment)
    cli.say(made, f"Linked {member} to {subject} in {words(environment)}, as {made.id}.")


@command(sso)
def forbid_keys(cli: Session, yes: Yes = False) -> None:
    """Revoke every person's keys, and allow no new ones. Run it with a token."""
    cli.confirm("Revoke every person's keys? Only the operator can permit new ones.", yes)
    done = cli.lore.forbid_keys()
    cli.say(done, f"Keys are forbidden for people. Keys revoked: {done.revoked:,}.")


@command(sso)
def permit_keys(
    cli: Session, organization: Annotated[str, typer.Argument(help="Its slug.")]
) -> None:
    """As the operator, let an organization give people keys again."""
    cli.say(cli.lore.permit_keys(organization), f"{organization} may give people keys again.")


def _audience(text: str, *, explorer: bool) -> NewAudience:
    prefix, named, name = text.partition("=")
    for environment in get_args(Environment):
        if named and prefix.upper() == environment:
            return {"name": name, "environment": environment, "explorer": explorer}
    return {"name": text, "explorer": explorer}


def _fields(sign_on: SingleSignOn) -> dict[str, str]:
    audiences = (
        f"{one.name} ({words(one.environment)}{', explorer' if one.explorer else ''})"
        for one in sign_on.audiences
    )
    return {
        "Issuer": sign_on.issuer,
        "Audiences": "\n".join(audiences),
        "Keys for people": "forbidden" if sign_on.keys_forbidden else "permitted",
    }
