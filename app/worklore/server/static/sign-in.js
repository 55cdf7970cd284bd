import { h } from "./lib/dom.js";
import { signIn } from "./lib/session.js";
import { beginSignOn, signOnOffered, usualOrganization } from "./lib/sign-on.js";
import { field, input, select, valuesOf } from "./ui/controls.js";
import { logo } from "./ui/icons.js";

/** Show the forms, and resolve once the server has accepted a key. */
export function askForKey({ keyError, signOnError }) {
  return new Promise((resolve) => {
    // The field has no name, so not even a form that submitted itself would send it.
    const key = h("input", { id: "key", type: "password", required: true, autocomplete: "off" });
    const problem = h("p.problem", { role: "alert" }, keyError?.message);

    async function onsubmit(event) {
      event.preventDefault();
      try {
        resolve(await signIn(key.value.trim()));
      } catch (error) {
        problem.textContent = error.message;
        key.select();
      }
    }

    const form = h(
      "form.stack",
      { onsubmit },
      logo(40),
      h("h1", "Sign in to Worklore"),
      h("p.muted", "See what your agents see, and why."),
      h("label.field", h("span", "API key"), key),
      problem,
      h("button.button.primary", "Sign in"),
      h(
        "p.muted.small",
        "The key decides your organization, environment and role. It stays in this tab.",
      ),
    );
    document.body.replaceChildren(h("main.sign-in", h("div.stack", form)));
    key.focus();
    signOnOffered().then(
      (offered) => offered && form.after(signOnForm(signOnError)),
      () => {}, // the form for a key reports a server that is down
    );
  });
}

function signOnForm(earlierError) {
  const problem = h("p.problem", { role: "alert" }, earlierError?.message);

  function onsubmit(event) {
    event.preventDefault();
    const { organization, environment } = valuesOf(event.currentTarget);
    beginSignOn({ organization: organization.trim().toLowerCase(), environment }).catch(
      (error) => (problem.textContent = error.message),
    );
  }

  return h(
    "form.stack",
    { onsubmit, "aria-label": "Single sign-on" },
    field("Organization", input("organization", usualOrganization(), { required: true })),
    field("Environment", select("environment", ["PRODUCTION", "TEST", "DEVELOPMENT"])),
    problem,
    h("button.button", "Continue with single sign-on"),
  );
}
