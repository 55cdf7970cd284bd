// Items that other items, or reviews, speak against.

import { listFor } from "./findings.js";

export { details, summary } from "./findings.js";
export const name = "conflicts";
export const title = "Conflicts";
export const nothing = [
  "No conflict is suspected",
  "Items that contradict or repeat each other show up here.",
];
export const list = listFor(["CONTRADICTED", "DUPLICATE"]);
