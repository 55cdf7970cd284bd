// The frame around every view, and the loop that draws the view that the URL names.

import { h, replaceKeepingPlace } from "./lib/dom.js";
import { sentence } from "./lib/format.js";
import { listenForShortcuts } from "./lib/keyboard.js";
import { follow } from "./lib/live.js";
import { current, link, onNavigate, refresh } from "./lib/router.js";
import { roles, session, signOut } from "./lib/session.js";
import { toggleTheme } from "./lib/theme.js";
import { badge } from "./ui/badges.js";
import { iconButton } from "./ui/controls.js";
import { icon, logo } from "./ui/icons.js";
import { openPalette } from "./ui/palette.js";
import { empty, failure, loading } from "./ui/states.js";
import { toasts } from "./ui/toast.js";
import { views } from "./views/index.js";

const CHOICES = "nav [aria-current], .row[aria-current], .tree [aria-selected]";

const main = h("main", { tabindex: -1 });
const nav = h("nav.views", { "aria-label": "Views" });
const offered = () => views.filter((view) => view.offered?.() ?? true);
let shown = null;
let latest;
let drawnAt;
let behind = false;

export function openShell() {
  const skip = h("button.skip.button", { onclick: () => main.focus() }, "Skip to content");
  document.body.replaceChildren(h("div.shell", sidebar(skip), main), toasts);
  listenForShortcuts();
  onNavigate(draw);
  draw();
}

function sidebar(skip) {
  const { organization, environment, actor } = session.viewer;
  const jump = { onclick: () => openPalette(offered()), "aria-keyshortcuts": "Control+k Meta+k" };
  return h(
    "header.sidebar",
    skip,
    h("div.tenant", logo(26), h("strong.clip", organization.name), badge(environment)),
    h("button.jump", jump, icon("search"), h("span", "Jump to…"), h("kbd", "Ctrl K")),
    nav,
    h(
      "div.identity",
      h(
        "div.grow",
        h("div.clip", actor.name ?? actor.handle),
        h("div.clip.muted.small", roles().map(sentence).join(", ") || "No role"),
      ),
      iconButton("theme", "Switch between light and dark", toggleTheme),
      iconButton("leave", "Sign out", signOut),
    ),
  );
}

async function draw() {
  const { name, params } = current();
  const view = views.find((candidate) => candidate.name === (name || views[0].name));
  const turn = (latest = Symbol());
  if (view !== shown) enter(view);

  // Within one view the old content stays until the new is ready, so nothing flickers.
  main.ariaBusy = "true";
  const content = await contentOf(view, params);
  if (turn !== latest) return;
  replaceKeepingPlace(main, content);
  main.ariaBusy = "false";
  if (drawnAt !== location.hash) revealChoices();
  drawnAt = location.hash;
  if (behind) catchUp();
}

/** News waits for the drawing in progress, so that a slow view is never read twice at once. */
function catchUp() {
  behind = main.ariaBusy === "true";
  if (!behind) refresh();
}

/** A link may choose a row or a tab that lies out of sight. */
function revealChoices() {
  for (const chosen of document.querySelectorAll(CHOICES)) {
    chosen.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

function enter(view) {
  shown = view;
  behind = false;
  document.title = `${view?.title ?? "Not found"} · Worklore`;
  main.replaceChildren(loading());
  follow(view?.follows, catchUp);
  replaceKeepingPlace(
    nav,
    ...offered().map((entry) =>
      h(
        "a",
        { href: link(entry.name), "aria-current": entry === view && "page" },
        icon(entry.name),
        entry.title,
      ),
    ),
  );
}

async function contentOf(view, params) {
  if (!view) return empty("There is no such page", "Check the link, or pick a view.");
  try {
    return await (await view.load()).default(params);
  } catch (error) {
    return failure(error, refresh);
  }
}
