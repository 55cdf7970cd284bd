"""Single sign-on in a browser, against a real OpenID provider."""

from tests.explorer.visit import Visit, address
from tests.sso.issuers import real_provider
from worklore.sso import SsoSettings, issuer

TAB = address("admin", tab="sign-on")


def test_an_admin_sets_it_up_signs_in_and_forbids_keys(browser, load_world, server, monkeypatch):
    world = load_world("scopes: [acme/payables]")
    api, slug = world.api("acme"), world.path("acme")
    with real_provider() as provider, browser.new_page() as page:
        allowed = SsoSettings(sso_issuers=provider.url)
        monkeypatch.setattr(server.services.tokens, "settings", allowed)
        monkeypatch.setattr(issuer, "ANSWER_SECONDS", 120)
        back = f"{api.url}/?organization={slug}"
        admin = Visit(page, api).sign_in(TAB)
        admin.role("button", "Set up").click()
        admin.sees(back, within="dialog")
        admin.submit("Save", name=provider.register(back))
        admin.sees(provider.url, back, "Not linked")
        admin.role("button", "Sign out").click()

        admin.role("textbox", "Organization").fill(slug)
        page.keyboard.press("Enter")
        admin.role("textbox", "Subject").fill("00u1")
        page.keyboard.press("Enter")
        admin.sees("link your subject: 00u1", within=admin.role("form", "Single sign-on"))
        assert page.url == f"{api.url}/{TAB}"

        page.locator("input[type=password]").fill(api.secret)
        page.keyboard.press("Enter")
        admin.role("button", "Link").click()
        admin.submit("Link", subject="00u1")
        admin.sees("00u1")
        admin.role("button", "Sign out").click()

        admin.role("button", "Continue with single sign-on").click()  # the issuer remembers them
        admin.role("button", "Forbid keys").click()
        admin.submit("Forbid")
        admin.sees("Forbidden. Only the operator")
        page.reload()
        admin.settled().sees("Forbidden. Only the operator")
        assert admin.violations() == []
        token = page.evaluate("sessionStorage.getItem('worklore.key')")

        # An answer that this tab did not ask for signs nobody in.
        pending = {"state": "ours", "asked": {"organization": slug, "issuer": provider.url}}
        page.evaluate(
            "(p) => sessionStorage.setItem('worklore.sign-on', JSON.stringify(p))", pending
        )
        page.goto(f"{back}&code=planted&state=theirs")
        admin.sees("did not begin in this tab")
        assert admin.violations() == []

    assert admin.errors == []
    assert token.count(".") == 2
    assert [url for url in admin.urls if token in url or api.secret in url] == []
    assert [url for url in admin.urls if not url.startswith((api.url, provider.url))] == []
    assert any("code_challenge_method=S256" in url for url in admin.urls)
