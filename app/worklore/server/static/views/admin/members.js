// People and agents, with their roles.

import { gql, request } from "../../lib/api.js";
import { forgetDirectory } from "../../lib/directory.js";
import { h } from "../../lib/dom.js";
import { nameOf, sentence } from "../../lib/format.js";
import { link } from "../../lib/router.js";
import { administers } from "../../lib/session.js";
import { badge } from "../../ui/badges.js";
import {
  button,
  checkbox,
  field,
  iconButton,
  input,
  linkButton,
  scopeOptions,
  select,
} from "../../ui/controls.js";
import { formDialog } from "../../ui/dialog.js";
import { pagedTable, pages } from "../../ui/lists.js";
import { section } from "../../ui/page.js";
import { empty } from "../../ui/states.js";

export const name = "members";
export const title = "Members and roles";

gql`fragment Member on Actor { ...Who grants(first: 100) { nodes { role scope { path } } } }`;

const USERS = gql`query Users($after: String) {
  users(first: 50, after: $after) { nodes { ...Member } pageInfo { ...More } }
}`;
const AGENTS = gql`query Agents($after: String) {
  agents(first: 50, after: $after) { nodes { ...Member home { path } } pageInfo { ...More } }
}`;
const CREATE_USER = gql`mutation CreateUser($input: UserCreateInput!) {
  userCreate(input: $input) { user { id } }
}`;
const CREATE_AGENT = gql`mutation CreateAgent($input: AgentCreateInput!) {
  agentCreate(input: $input) { agent { id } }
}`;
const GRANT = gql`mutation Grant($input: RoleGrantInput!) {
  roleGrant(input: $input) { scope { id } }
}`;
const REVOKE = gql`mutation RevokeRole($input: RoleGrantInput!) {
  roleRevoke(input: $input) { scope { id } }
}`;
const ROLES = ["READER", "WRITER", "REVIEWER", "ADMIN", "AUDITOR"];

export async function draw() {
  const [users, agents] = await Promise.all([
    pages(async (after) => (await request(USERS, { after })).users),
    pages(async (after) => (await request(AGENTS, { after })).agents),
  ]);
  const who = (actor) => [
    h("strong", nameOf(actor)),
    actor.name && h("div.muted.small", actor.handle),
  ];
  const home = (agent) => agent.home?.path;
  return {
    actions: administers() && [
      button("Add an agent", addAgent),
      button("Add a member", addUser, { look: "primary", key: "n" }),
    ],
    content: [
      section("People", pagedTable(users, "People", { Name: who, Roles: roles, Actions: actions })),
      section(
        "Agents",
        agents.first.nodes.length
          ? pagedTable(agents, "Agents", { Name: who, Home: home, Roles: roles, Actions: actions })
          : empty("No agents yet"),
      ),
    ],
  };
}

const roles = (actor) =>
  actor.grants.nodes
    .filter((grant) => grant.scope)
    .map(({ role, scope: { path } }) =>
      h(
        "div.cluster",
        badge(role),
        path,
        administers(path) &&
          iconButton("close", `Revoke ${sentence(role)} on ${path} from ${actor.handle}`, () =>
            revoke(actor, role, path),
          ),
      ),
    );

const actions = (actor) =>
  h(
    "div.cluster",
    administers() && button("Grant a role", () => grant(actor)),
    linkButton("Keys", link("admin", { tab: "keys", actor: actor.handle })),
  );

const naming = () => [
  field("Handle", input("handle", "", { required: true })),
  field("Name", input("name")),
];

const administered = async () => (await scopeOptions()).filter(([path]) => administers(path));

const addUser = () =>
  formDialog({
    title: "Add a member",
    fields: naming(),
    verb: "Add",
    done: "Added",
    save: (values) =>
      request(CREATE_USER, { input: { ...values, name: values.name || undefined } }),
  });

const addAgent = async () =>
  formDialog({
    title: "Add an agent",
    fields: [
      naming(),
      field("Home", select("home", await administered())),
      checkbox("It acts for users", "actsForUsers"),
    ],
    verb: "Add",
    done: "Added",
    async save(values) {
      const agent = {
        ...values,
        name: values.name || undefined,
        actsForUsers: Boolean(values.actsForUsers),
      };
      await request(CREATE_AGENT, { input: agent });
      forgetDirectory();
    },
  });

const grant = async (actor) =>
  formDialog({
    title: `Grant ${nameOf(actor)} a role`,
    fields: [
      field("Role", select("role", ROLES)),
      field("Scope", select("scope", await administered()), "It holds beneath that scope too."),
    ],
    verb: "Grant",
    done: "Granted",
    save: (values) => request(GRANT, { input: { actor: actor.handle, ...values } }),
  });

const revoke = (actor, role, scope) =>
  formDialog({
    title: "Revoke this role?",
    fields: h("p", `${nameOf(actor)} stops being ${role.toLowerCase()} of ${scope} at once.`),
    verb: "Revoke",
    look: "danger",
    done: "Revoked",
    save: () => request(REVOKE, { input: { actor: actor.handle, role, scope } }),
  });
