// One actor's keys.

import { found, gql, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { nameOf } from "../../lib/format.js";
import { administers, session } from "../../lib/session.js";
import { badge, when } from "../../ui/badges.js";
import { button, copyButton, field, filters, input, searchBox, select } from "../../ui/controls.js";
import { formDialog, openDialog } from "../../ui/dialog.js";
import { pagedTable, pages } from "../../ui/lists.js";
import { section } from "../../ui/page.js";
import { empty, orFailure } from "../../ui/states.js";
import { code } from "../../ui/text.js";

export const name = "keys";
export const title = "Keys";

const KEYS = gql`query Keys($handle: String!, $after: String) {
  actor(handle: $handle) {
    keys(first: 50, after: $after) {
      nodes {
        id name hint subject environment createdAt expiresAt revokedAt createdBy { ...Who }
      }
      pageInfo { ...More }
    }
  }
}`;
const CREATE = gql`mutation CreateKey($input: KeyCreateInput!) {
  keyCreate(input: $input) { secret }
}`;
const REVOKE = gql`mutation RevokeKey($id: ID!) { keyRevoke(input: { id: $id }) { key { id } } }`;

export async function draw({ actor: handle = session.viewer.actor.handle }) {
  return {
    actions:
      administers() && button("Issue a key", () => issue(handle), { look: "primary", key: "n" }),
    content: [
      filters({}, searchBox("actor", handle, "A member's or agent's handle")),
      section(`Keys of ${handle}`, await orFailure(keyTable(handle))),
    ],
  };
}

async function keyTable(handle) {
  const keys = await pages(
    async (after) => found((await request(KEYS, { handle, after })).actor, "actor").keys,
  );
  if (!keys.first.nodes.length) return empty("No keys");
  return pagedTable(keys, "Keys", {
    Key: (key) => [
      h("code", key.subject ?? `…${key.hint}`),
      key.subject && h("div.muted.small", "Single sign-on"),
      key.name && h("div.muted.small", key.name),
    ],
    Environment: (key) => badge(key.environment),
    Issued: (key) => [when(key.createdAt), key.createdBy && ` by ${nameOf(key.createdBy)}`],
    Expires: (key) => (key.expiresAt ? when(key.expiresAt) : "Never"),
    Actions: (key) =>
      key.revokedAt ? badge("REVOKED") : administers() && button("Revoke", () => revoke(key)),
  });
}

const issue = (actor) =>
  formDialog({
    title: `Issue a key to ${actor}`,
    fields: [
      field("Name", input("name")),
      field("Environment", select("environment", ["PRODUCTION", "TEST", "DEVELOPMENT"])),
      field(
        "Expires",
        input("expires", "", { type: "datetime-local" }),
        "Leave it empty for a key that lasts.",
      ),
    ],
    verb: "Issue",
    async save({ name: label, environment, expires }) {
      const key = {
        actor,
        environment,
        name: label || undefined,
        expiresAt: expires ? new Date(expires) : undefined,
      };
      reveal((await request(CREATE, { input: key })).keyCreate.secret);
    },
  });

function reveal(secret) {
  const dialog = openDialog(
    "The new key",
    h(
      "div.stack",
      h("strong.lead", "Copy the key now"),
      h("p.muted", "Worklore keeps only its hash, so it cannot be shown again."),
      code(secret),
      h(
        "div.cluster.end",
        copyButton("key", secret),
        button("Done", () => dialog.close(), { look: "primary" }),
      ),
    ),
  );
}

export const revoke = ({ id, hint, subject }) =>
  formDialog({
    title: `Revoke this ${subject ? "link" : "key"}?`,
    fields: h(
      "p",
      subject ? "The link to the subject " : "The key that ends in ",
      h("code", subject ?? hint),
      " stops working at once. This cannot be undone.",
    ),
    verb: "Revoke",
    look: "danger",
    done: "Revoked",
    save: () => request(REVOKE, { id }),
  });
