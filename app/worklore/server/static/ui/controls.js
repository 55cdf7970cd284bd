// Buttons and fields.

import { ownScopes } from "../lib/directory.js";
import { h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { go, here } from "../lib/router.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";

/** Runs one action at a time, and says so if it fails. */
function guarded(action) {
  let running = false;
  return async () => {
    if (running) return;
    running = true;
    try {
      await action();
    } catch (error) {
      toast(error.message, { failed: true });
    } finally {
      running = false;
    }
  };
}

/** `look` is "primary", "danger" or "quiet". `key` is its shortcut, shown as `hint`. */
export const button = (label, action, { look, key, hint = key?.toUpperCase() } = {}) =>
  h(
    "button.button",
    { type: "button", class: look, onclick: guarded(action), "aria-keyshortcuts": key },
    label,
    key && h("kbd", { "aria-hidden": true }, hint),
  );

export const linkButton = (label, href) => h("a.button", { href }, label);

export function iconButton(name, label, action, key) {
  const described = { "aria-label": label, title: label, "aria-keyshortcuts": key };
  return h(
    "button.button.quiet.square",
    { type: "button", onclick: guarded(action), ...described },
    icon(name),
  );
}

export const copyButton = (what, text) =>
  iconButton("copy", `Copy the ${what}`, async () => {
    if (!navigator.clipboard)
      throw new Error("Browsers copy only over HTTPS. Select the text instead.");
    await navigator.clipboard.writeText(text);
    toast(`Copied the ${what}`);
  });

export const field = (label, control, hint) =>
  h("label.field", h("span", label), control, hint && h("span.hint", hint));

export const input = (name, value, more) =>
  h("input", { name, value, autocomplete: "off", ...more });

export const textarea = (name, value, more) => h("textarea", { name, rows: 4, ...more }, value);

export const checkbox = (label, name, checked) =>
  h("label.check", h("input", { type: "checkbox", name, checked }), label);

/** An option is `[value, label]`, or one of the API's enum values. */
export const select = (name, options, chosen, more) =>
  h(
    "select",
    { name, ...more },
    options
      .map((option) => (Array.isArray(option) ? option : [option, sentence(option)]))
      .map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

export const scopeOptions = async () => (await ownScopes()).map(({ path }) => [path, path]);

export const valuesOf = (form) => Object.fromEntries(new FormData(form));

/**
 * Controls whose values go into the URL, under their names. `reset` is what a change clears there.
 */
export function filters(reset, ...controls) {
  const apply = (event) => {
    event.preventDefault();
    go(here({ ...reset, ...valuesOf(event.currentTarget) }));
  };
  // What is typed waits for Enter, since a redraw would take the field from under the typist.
  const onchange = (event) => event.target.tagName === "SELECT" && apply(event);
  const oninput = (event) => event.target.type === "search" && !event.target.value && apply(event);
  const submit = h("button.button.apply", "Apply");
  return h("form.filters", { onsubmit: apply, onchange, oninput }, controls, submit);
}

export const searchBox = (name, value, label, placeholder = label) =>
  input(name, value, {
    type: "search",
    placeholder,
    "aria-label": label,
    "aria-keyshortcuts": "/",
  });

export const choice = (label, name, options, chosen) =>
  select(name, options, chosen, { "aria-label": label });
