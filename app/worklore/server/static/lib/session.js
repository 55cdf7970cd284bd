// Who is signed in. The key or token lives in this tab's sessionStorage, and is sent as a header.

import { gql, request, storedKey } from "./api.js";

const VIEWER = gql`query Viewer {
  viewer {
    environment
    organization { path name }
    actor { id ...Who grants(first: 1000) { nodes { role scope { path } } } }
  }
}`;
const LADDER = ["READER", "WRITER", "REVIEWER", "ADMIN"];

export const session = { viewer: null };

export async function signIn(key) {
  if (!/^[!-~]+$/.test(key))
    throw new Error("That is not a key. Paste it whole, and nothing else.");
  session.viewer = (await request(VIEWER, {}, { key })).viewer;
  storedKey.set(key);
}

/** Sign in again after a reload. False if this tab has no key. */
export async function resume() {
  const key = storedKey.get();
  if (key) await signIn(key);
  return Boolean(key);
}

/** Reloading drops everything that was read with the key. */
export function signOut() {
  storedKey.clear();
  location.reload();
}

addEventListener("keyrefused", () => (session.viewer ? signOut() : storedKey.clear()));

const grants = () => session.viewer.actor.grants.nodes;

export const roles = () => [...new Set(grants().map((grant) => grant.role))];

/** Only decides what to offer: the server decides what is allowed. Without a path, anywhere. */
export function holds(role, path) {
  const enough = role === "AUDITOR" ? ["AUDITOR", "ADMIN"] : LADDER.slice(LADDER.indexOf(role));
  const covers = (scope) => !path || `${path}/`.startsWith(`${scope?.path}/`);
  return grants().some((grant) => enough.includes(grant.role) && covers(grant.scope));
}

/** The tree, members, keys and policy change only through a production key. */
export const administers = (path) =>
  session.viewer.environment === "PRODUCTION" && holds("ADMIN", path);

/** The scope of the viewer's first role, which is where views start. */
export const homePath = () => grants()[0]?.scope?.path ?? session.viewer.organization.path;
