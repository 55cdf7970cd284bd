// The scopes and agents that pickers offer, read once a minute at most.

import { everything, gql, request } from "./api.js";
import { session } from "./session.js";

const SCOPES = gql`query Scopes($after: String) {
  scopes(first: 1000, after: $after) { nodes { path name level } pageInfo { ...More } }
}`;
const AGENTS = gql`query AgentNames($after: String) {
  agents(first: 1000, after: $after) { nodes { ...Who } pageInfo { ...More } }
}`;
const FRESH_MS = 60_000;
const PLATFORM = { path: "platform", name: "Platform", level: "PLATFORM" };
const cache = new Map();

export const forgetDirectory = () => cache.clear();

function cached(load) {
  return () => {
    if (!(cache.get(load)?.until > Date.now())) {
      const value = load();
      value.catch(() => cache.delete(load));
      cache.set(load, { value, until: Date.now() + FRESH_MS });
    }
    return cache.get(load).value;
  };
}

/** The paths from the platform down to this one. */
export function pathsTo(path) {
  const slugs = path === PLATFORM.path ? [] : path.split("/");
  return [PLATFORM.path, ...slugs.map((_, index) => slugs.slice(0, index + 1).join("/"))];
}

/** Every visible scope in the order of the tree, each with its `depth` and `children`. */
export const scopes = cached(async () => {
  const listed = await everything(async (after) => (await request(SCOPES, { after })).scopes);
  const beneath = Map.groupBy(
    listed.filter((scope) => scope.path !== PLATFORM.path),
    (scope) => pathsTo(scope.path).at(-2),
  );
  const byName = new Intl.Collator("en", { numeric: true }).compare;
  function walk(scope, depth) {
    const children = (beneath.get(scope.path) ?? []).sort((a, b) => byName(a.name, b.name));
    return [{ ...scope, depth, children }, ...children.flatMap((child) => walk(child, depth + 1))];
  }
  return walk(PLATFORM, 0);
});

/** The same without the platform, unless that is the viewer's own. */
export const ownScopes = async () =>
  (await scopes()).slice(session.viewer.organization.path === PLATFORM.path ? 0 : 1);

export const agents = cached(() =>
  everything(async (after) => (await request(AGENTS, { after })).agents),
);
