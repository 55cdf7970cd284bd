// The policy in force at a scope. Its settings are read from the schema, so a new one needs no
// code.

import { found, gql, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { nameOf, parseJson, sentence } from "../../lib/format.js";
import { refresh } from "../../lib/router.js";
import { administers, homePath } from "../../lib/session.js";
import { badge, tag, when } from "../../ui/badges.js";
import {
  button,
  choice,
  field,
  filters,
  input,
  scopeOptions,
  select,
  textarea,
} from "../../ui/controls.js";
import { formDialog } from "../../ui/dialog.js";
import { rows, table } from "../../ui/lists.js";
import { section } from "../../ui/page.js";

export const name = "policy";
export const title = "Policy";

const TYPES = gql`query PolicyType($name: String!) {
  __type(name: $name) {
    fields {
      name description type { ...Kind ofType { ...Kind ofType { ...Kind ofType { ...Kind } } } }
    }
  }
}`;
gql`fragment Kind on __Type { kind name enumValues { name } }`;

const POLICY = gql`query Policy($scope: String!) {
  policy(scope: $scope) {
    version
    settings { __typename }
    sources { setting scope { path } }
    history(first: 20) { nodes { number createdAt settings author { ...Who } } }
  }
}`;
const SET = gql`mutation SetPolicy($input: PolicySetInput!) {
  policySet(input: $input) { policy { version } }
}`;

export async function draw({ scope = homePath() }) {
  const [settings, scopes] = await Promise.all([fieldsOf("PolicySettings"), scopeOptions()]);
  const query = POLICY.replace("__typename", selectionOf(settings));
  const policy = found((await request(query, { scope })).policy, "scope");
  const sources = new Map(policy.sources.map((source) => [source.setting, source.scope?.path]));
  const save = (change) =>
    request(SET, { input: { scope, expectedVersion: policy.version, ...change } });

  function entry(setting) {
    const [value, source] = [policy.settings[setting.name], sources.get(setting.name)];
    return h(
      "div.row.setting",
      { role: "group", "aria-label": sentence(setting.name) },
      h("div.grow", h("strong", sentence(setting.name)), h("p.muted", setting.description)),
      source && badge("OPEN", source === scope ? "Set here" : `From ${source}`),
      h("div.value", shown(value)),
      administers(scope) && [
        source === scope &&
          button("Inherit", () => save({ inherit: [setting.name] }).then(refresh)),
        button("Change", () => change(setting, value, save)),
      ],
    );
  }

  return {
    actions: filters({}, choice("Scope", "scope", scopes, scope)),
    content: [
      section(
        `In force at ${scope}. A scope beneath the organization may only tighten.`,
        rows(settings.map(entry)),
      ),
      policy.history.nodes.length > 0 &&
        section(
          "Changes",
          table(
            "Changes",
            {
              Version: (version) => version.number,
              By: (version) => nameOf(version.author),
              When: (version) => when(version.createdAt),
              "Its own settings": (version) => h("code.prose", JSON.stringify(version.settings)),
            },
            policy.history.nodes,
          ),
        ),
    ],
  };
}

/** A type's fields, each with its innermost `type`, and with `fields` if that is an object. */
async function fieldsOf(typeName) {
  const { __type } = await request(TYPES, { name: typeName });
  return Promise.all(
    __type.fields.map(async ({ type, ...described }) => {
      let list = false;
      for (; type.ofType; type = type.ofType) list ||= type.kind === "LIST";
      return {
        ...described,
        type,
        list,
        fields: type.kind === "OBJECT" && (await fieldsOf(type.name)),
      };
    }),
  );
}

const selectionOf = (fields) =>
  fields
    .map((one) => (one.fields ? `${one.name} { ${selectionOf(one.fields)} }` : one.name))
    .join(" ");

function shown(value) {
  if (value === null || value.length === 0) return h("span.muted", "None");
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (Array.isArray(value))
    return h(
      "div.meta",
      value.map((one) => tag(shown(one))),
    );
  if (typeof value === "object") {
    const parts = Object.entries(value).filter(([, one]) => one !== null);
    if (!parts.length) return shown(null);
    return h(
      "div.meta",
      parts.map(([key, one]) => tag([`${sentence(key)}: `, shown(one)])),
    );
  }
  return /^[A-Z_]+$/.test(value) ? sentence(value) : value;
}

/** Every control holds JSON, so one reading serves them all. */
function control({ name: key, type, list }, value) {
  const json = JSON.stringify(value, null, 2);
  if (!list && type.name === "Boolean")
    return select(
      key,
      [
        ["true", "Yes"],
        ["false", "No"],
      ],
      json,
    );
  if (!list && type.enumValues)
    return select(
      key,
      type.enumValues.map((one) => [`"${one.name}"`, sentence(one.name)]),
      json,
    );
  if (!list && ["Int", "Float"].includes(type.name))
    return input(key, value, { type: "number", step: "any" });
  return textarea(key, json, { class: "mono", rows: 8 });
}

/** A setting that is one object gets a control for each of its parts. */
function change(setting, value, save) {
  const parts = !setting.list && setting.fields;
  const [fields, before] = parts ? [parts, value ?? {}] : [[setting], { [setting.name]: value }];
  const among = ({ list, type }) =>
    list &&
    type.enumValues &&
    `A JSON list of: ${type.enumValues.map((one) => one.name).join(", ")}.`;
  formDialog({
    title: sentence(setting.name),
    fields: [
      h("p.muted", setting.description),
      fields.map((one) =>
        field(parts ? sentence(one.name) : "Value", control(one, before[one.name]), among(one)),
      ),
    ],
    verb: "Save",
    done: "Saved",
    save(values) {
      const given = Object.fromEntries(
        fields.map(({ name: key }) => [key, parseJson(values[key], sentence(key)) ?? null]),
      );
      return save({ settings: parts ? { [setting.name]: given } : given });
    },
  });
}
