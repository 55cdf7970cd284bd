// The views, in the order of the sidebar. Each module's default export turns the URL's parameters
// into an element. `follows` names the topics whose changes draw it again.

import { holds } from "../lib/session.js";

export const views = [
  { name: "organization", title: "Organization", load: () => import("./organization/index.js") },
  { name: "composed", title: "Composed view", load: () => import("./composed/index.js") },
  {
    name: "inbox",
    title: "Inbox",
    load: () => import("./inbox/index.js"),
    follows: ["PROPOSAL", "KNOWLEDGE"],
  },
  { name: "lineage", title: "Lineage", load: () => import("./lineage/index.js") },
  { name: "workflows", title: "Workflows", load: () => import("./workflows/index.js") },
  { name: "runs", title: "Runs", load: () => import("./runs/index.js") },
  { name: "agents", title: "Agents", load: () => import("./agents/index.js") },
  {
    name: "admin",
    title: "Admin",
    load: () => import("./admin/index.js"),
    offered: () => holds("AUDITOR"),
  },
  { name: "console", title: "Console", load: () => import("./console/index.js") },
];
