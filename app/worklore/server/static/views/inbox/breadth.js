// Some lists are worked out for each request, from every item beneath a scope.

import { ownScopes, pathsTo } from "../../lib/directory.js";

const MOST_SCOPES = 100;

/** Asks for a narrower scope, if this one is very large and has parts to choose from. */
export async function declines(scope) {
  const beneath = (await ownScopes()).filter(({ path }) => !scope || pathsTo(path).includes(scope));
  const divisible = beneath.slice(1).some(({ children }) => children.length > 0);
  if (beneath.length <= MOST_SCOPES || !divisible) return null;
  return [
    "Pick a narrower scope",
    "In an organization this large, this list covers one part at a time.",
  ];
}
