// The parts that views are arranged in.

import { h } from "../lib/dom.js";
import { current, go, here, link } from "../lib/router.js";
import { iconButton } from "./controls.js";

/** A title bar over panes that lie side by side, and on a phone one above the other. */
export const page = ({ title, trail, tabs, actions }, ...panes) =>
  h(
    "div.page",
    h(
      "div.bar",
      h("h1", title),
      trail && h("span.trail.clip", trail),
      tabs,
      h("div.cluster.actions", actions),
    ),
    h("div.panes", panes),
  );

/** It keeps its scroll position for as long as its `key` stays the same. */
export const pane = ({ label, key = label, look }, ...content) =>
  h("section.pane", { "aria-label": label, "data-scroll": key, class: look, tabindex: 0 }, content);

/** The details of whatever the URL's parameter `param` selects. */
export const drawer = (param, label, content) =>
  pane(
    { label, key: current().params[param], look: "drawer" },
    h(
      "div.closer",
      iconButton("close", "Close", () => go(here({ [param]: null })), "Escape"),
    ),
    content,
  );

export const section = (title, ...content) => h("div.section", h("h2", title), content);

/** `entries` are `{ name, title }`. `keep` holds the parameters that survive a change of tab. */
export const tabBar = (entries, chosen, keep) =>
  h(
    "nav.tabs",
    { "aria-label": "Sections" },
    entries.map(({ name, title }) =>
      h(
        "a",
        {
          href: link(current().name, { ...keep, tab: name }),
          "aria-current": name === chosen.name && "page",
        },
        title,
      ),
    ),
  );

export const chosenTab = (entries, params) =>
  entries.find(({ name }) => name === params.tab) ?? entries[0];

/** Labels with their values. Those without a value are left out. */
export const facts = (entries) =>
  h(
    "dl.facts",
    Object.entries(entries)
      .filter(([, value]) => value || value === 0)
      .map(([label, value]) => [h("dt", label), h("dd", value)]),
  );

export const notice = (tone, ...content) => h(`div.notice.${tone}`, content);
