// Jump to a view or a scope by typing part of its name.

import { scopes } from "../lib/directory.js";
import { h } from "../lib/dom.js";
import { go, link } from "../lib/router.js";
import { openDialog } from "./dialog.js";
import { icon } from "./icons.js";

const SHOWN = 10;

export async function openPalette(views) {
  const places = views.map(({ name, title }) => ({
    icon: name,
    title,
    note: "",
    href: link(name),
  }));
  const list = h("div", { id: "places", role: "listbox", "aria-label": "Places" });
  let matches = [];
  let chosen = 0;

  function open(place) {
    dialog.close();
    go(place.href);
  }

  function show(index = 0) {
    const typed = box.value.trim().toLowerCase();
    matches = places
      .filter((p) => `${p.title} ${p.note}`.toLowerCase().includes(typed))
      .slice(0, SHOWN);
    chosen = (index + matches.length) % matches.length;
    list.replaceChildren(
      ...matches.map((place, at) =>
        h(
          "div",
          {
            id: `place-${at}`,
            role: "option",
            "aria-selected": at === chosen,
            onclick: () => open(place),
          },
          icon(place.icon),
          place.title,
          h("span.muted.clip", place.note),
        ),
      ),
    );
    box.ariaActiveDescendantElement = list.children[chosen] ?? null;
  }

  function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) show(chosen + step);
    else if (event.key === "Enter" && matches.length) open(matches[chosen]);
    else return;
    event.preventDefault();
  }

  const label = "Jump to a view or scope";
  const box = h("input", {
    role: "combobox",
    placeholder: label,
    "aria-label": label,
    "aria-controls": "places",
    "aria-expanded": true,
    oninput: () => show(),
    onkeydown,
  });
  const dialog = openDialog(label, h("div.palette", box, list));
  show();
  for (const { level, name, path } of await scopes()) {
    places.push({
      icon: level,
      title: name,
      note: path,
      href: link("organization", { scope: path }),
    });
  }
  show();
}
