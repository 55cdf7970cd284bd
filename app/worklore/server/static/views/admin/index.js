// Administration. Each tab is a module with `name`, `title` and `draw(params)`, which gives its
// `content` and its `actions`.

import { chosenTab, page, pane, tabBar } from "../../ui/page.js";
import { failure } from "../../ui/states.js";
import * as audit from "./audit.js";
import * as keys from "./keys.js";
import * as members from "./members.js";
import * as policy from "./policy.js";
import * as signOn from "./sign-on.js";

const TABS = [members, keys, signOn, policy, audit];

export default async function admin(params) {
  const tab = chosenTab(TABS, params);
  const { content, actions } = await tab
    .draw(params)
    .catch((error) => ({ content: failure(error) }));
  return page(
    { title: "Admin", tabs: tabBar(TABS, tab), actions },
    pane({ label: tab.title }, content),
  );
}
