// The scope tree. It opens expanded, and the arrow keys walk and fold it.

import { pathsTo } from "../../lib/directory.js";
import { h } from "../../lib/dom.js";
import { link } from "../../lib/router.js";
import { icon } from "../../ui/icons.js";

const folded = new Set();

export function tree(scopes, chosen) {
  for (const path of pathsTo(chosen).slice(0, -1)) folded.delete(path);
  const entries = new Map(scopes.map((scope) => [scope.path, entry(scope)]));

  function entry({ path, name, level, depth, children }) {
    const attributes = {
      role: "treeitem",
      href: link("organization", { scope: path }),
      tabindex: path === chosen ? 0 : -1,
      "aria-level": depth + 1,
      "aria-selected": path === chosen,
      "aria-expanded": children.length > 0,
      style: { "--depth": depth },
      onkeydown: (event) => onKey(event, path),
    };
    function onclick(event) {
      event.preventDefault();
      fold(path, !folded.has(path));
    }
    const twist = children.length ? h("span.twist", { onclick }, icon("chevron")) : h("span.twist");
    return h("a", attributes, twist, icon(level), h("span.clip", name));
  }

  function fold(path, closed) {
    if (closed) folded.add(path);
    else folded.delete(path);
    show();
  }

  function show() {
    for (const [path, element] of entries) {
      element.hidden = pathsTo(path)
        .slice(0, -1)
        .some((above) => folded.has(above));
      if (element.ariaExpanded) element.ariaExpanded = !folded.has(path);
    }
  }

  function onKey(event, path) {
    const shown = [...entries.values()].filter((element) => !element.hidden);
    const at = shown.indexOf(entries.get(path));
    const expanded = shown[at].ariaExpanded;
    const action = {
      ArrowDown: () => shown[at + 1]?.focus(),
      ArrowUp: () => shown[at - 1]?.focus(),
      Home: () => shown[0].focus(),
      End: () => shown.at(-1).focus(),
      ArrowRight: () =>
        expanded === "false" ? fold(path, false) : expanded && shown[at + 1].focus(),
      ArrowLeft: () =>
        expanded === "true" ? fold(path, true) : entries.get(pathsTo(path).at(-2))?.focus(),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  show();
  return h("div.tree", { role: "tree", "aria-label": "Scope tree" }, [...entries.values()]);
}
