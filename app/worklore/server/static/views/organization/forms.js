// Changes to knowledge and to the tree.

import { gql, request } from "../../lib/api.js";
import { forgetDirectory, pathsTo } from "../../lib/directory.js";
import { h } from "../../lib/dom.js";
import { go, link, refresh } from "../../lib/router.js";
import { holds } from "../../lib/session.js";
import { checkbox, field, input, select, textarea } from "../../ui/controls.js";
import { formDialog } from "../../ui/dialog.js";
import { AUDIENCES } from "../../ui/knowledge.js";
import { toast } from "../../ui/toast.js";

const REMEMBER = gql`mutation Remember($item: KnowledgeInput!) {
  remember(input: { items: [$item] }) { items { id } }
}`;
const REVISE = gql`mutation Revise($input: ReviseInput!) {
  revise(input: $input) { knowledge { id } }
}`;
const RETIRE = gql`mutation Retire($input: RetireInput!) {
  retire(input: $input) { knowledge { id } }
}`;
const RESTORE = gql`mutation Restore($id: ID!) {
  restore(input: { id: $id }) { knowledge { id } }
}`;
const PROMOTE = gql`mutation Promote($input: PromotionProposeInput!) {
  promotionPropose(input: $input) { proposal { id } }
}`;
const CREATE_SCOPE = gql`mutation CreateScope($input: ScopeCreateInput!) {
  scopeCreate(input: $input) { scope { path } }
}`;

const contentFields = (item) => [
  field("Text", textarea("text", item?.text, { required: true, rows: 5 })),
  field("Tags", input("tags", item?.tags.join(", ")), "Separated by commas."),
  checkbox("Pin it, so that it is served first", "pinned", item?.pinned),
];

const contentOf = ({ text, tags, pinned }) => ({
  text,
  tags: tags
    .split(",")
    .map((tag) => tag.trim())
    .filter(Boolean),
  pinned: Boolean(pinned),
});

export function addItem(scope) {
  const kinds = [
    "MEMORY",
    holds("REVIEWER", scope) && "SKILL",
    holds("ADMIN", scope) && "GUIDELINE",
  ];
  formDialog({
    title: `Add knowledge to ${scope}`,
    fields: [
      contentFields(),
      h(
        "div.columns",
        field("Kind", select("kind", kinds.filter(Boolean))),
        field("About", select("about", Object.entries(AUDIENCES))),
      ),
      field("Key", input("key"), "Of items with one key, an agent is told only the nearest."),
    ],
    verb: "Add",
    done: "Added",
    async save({ kind, about, key, ...content }) {
      const item = { scope, kind, about, key: key || undefined, ...contentOf(content) };
      const { remember } = await request(REMEMBER, { item });
      go(link("organization", { scope, item: remember.items[0].id }));
    },
  });
}

export const editItem = (item) =>
  formDialog({
    title: `Edit version ${item.version}`,
    fields: contentFields(item),
    verb: "Save",
    done: "Saved",
    save(values) {
      const content = contentOf(values);
      // A tag may hold a comma, so tags that were not touched are not read back from the field.
      if (values.tags === item.tags.join(", ")) delete content.tags;
      return request(REVISE, { input: { id: item.id, expectedVersion: item.version, ...content } });
    },
  });

export const retireItem = (item) =>
  formDialog({
    title: "Retire this item",
    fields: [
      h(
        "p.muted",
        "Agents stop being told it, and whatever it overrode comes back. You can restore it.",
      ),
      field("Reason", input("reason")),
    ],
    verb: "Retire",
    look: "danger",
    done: "Retired",
    save: ({ reason }) => request(RETIRE, { input: { id: item.id, reason: reason || undefined } }),
  });

export const promoteItem = (item) =>
  formDialog({
    title: "Propose it to a wider scope",
    fields: [
      field(
        "To",
        select(
          "to",
          pathsTo(item.scope.path)
            .slice(1, -1)
            .reverse()
            .map((path) => [path, path]),
        ),
      ),
      field("Text", textarea("text", item.text, { required: true }), "A reviewer there decides."),
      field("Reason", input("reason")),
    ],
    verb: "Propose",
    done: "Proposed",
    save: ({ to, text, reason }) =>
      request(PROMOTE, { input: { knowledge: item.id, to, text, reason: reason || undefined } }),
  });

export async function restoreItem({ id }) {
  await request(RESTORE, { id });
  toast("Restored");
  refresh();
}

export const addScope = (parent) =>
  formDialog({
    title: `New scope in ${parent.name}`,
    fields: [
      field("Name", input("name", "", { required: true })),
      field("Slug", input("slug", "", { required: true }), `Its path will be ${parent.path}/slug.`),
      field(
        "Level",
        select("level", [
          "WORKSPACE",
          "GROUP",
          ...(parent.level === "GROUP" ? [] : ["DEPARTMENT"]),
        ]),
      ),
    ],
    verb: "Create",
    done: "Created",
    async save(values) {
      const { scopeCreate } = await request(CREATE_SCOPE, {
        input: { parent: parent.path, ...values },
      });
      forgetDirectory();
      go(link("organization", { scope: scopeCreate.scope.path }));
    },
  });
