// The scope tree, and what the chosen scope knows.

import { found } from "../../lib/api.js";
import { forgetDirectory, scopes } from "../../lib/directory.js";
import { link } from "../../lib/router.js";
import { administers, holds, homePath } from "../../lib/session.js";
import { button, linkButton } from "../../ui/controls.js";
import { drawer, page, pane } from "../../ui/page.js";
import { orFailure } from "../../ui/states.js";
import { addItem, addScope } from "./forms.js";
import { itemDetails } from "./item.js";
import { itemList } from "./list.js";
import { matrix } from "./matrix.js";
import { tree } from "./tree.js";

export default async function organization(params) {
  const path = params.scope ?? homePath();
  const [all, counts, list, details] = await Promise.all([
    scopesHolding(path),
    matrix(path, params),
    itemList(path, params),
    params.item && orFailure(itemDetails(params.item)),
  ]);
  const scope = found(
    all.find((candidate) => candidate.path === path),
    "scope",
  );
  const branches = !["PLATFORM", "WORKSPACE"].includes(scope.level);
  const actions = [
    linkButton("Compose here", link("composed", { scope: path })),
    branches && administers(path) && button("New scope", () => addScope(scope)),
    holds("WRITER", path) &&
      button("Add knowledge", () => addItem(path), { look: "primary", key: "n" }),
  ];
  return page(
    { title: scope.name, trail: scope.depth > 1 && path, actions },
    pane({ label: "Scopes", look: "rail" }, tree(all, path)),
    pane({ label: "Knowledge", key: path }, counts, list),
    details && drawer("item", "Item", details),
  );
}

/** A link may name a scope that is newer than the directory. */
async function scopesHolding(path) {
  if (!(await scopes()).some((scope) => scope.path === path)) forgetDirectory();
  return scopes();
}
