// Items that may have stopped being true or useful.

import { listFor } from "./findings.js";

export { details, summary } from "./findings.js";
export const name = "due";
export const title = "Due for review";
export const nothing = [
  "Nothing is due",
  "Items show up here when their review date passes or their source changes.",
];
export const list = listFor(["DUE", "SOURCE_CHANGED", "WEAKLY_SOURCED", "ONE_OFF", "NEVER_USED"]);
