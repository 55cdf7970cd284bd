// Where knowledge applies, crossed with whom it is about, for each scope on a path.

import { found, gql, request } from "../../lib/api.js";
import { pathsTo } from "../../lib/directory.js";
import { h } from "../../lib/dom.js";
import { number, sentence } from "../../lib/format.js";
import { link } from "../../lib/router.js";
import { icon } from "../../ui/icons.js";
import { AUDIENCES } from "../../ui/knowledge.js";

const COUNTS = gql`query Counts($path: String!) {
  scope(path: $path) {
    path name level
    ALL: knowledge(first: 1, filter: { about: [ALL] }) { totalCount }
    USER: knowledge(first: 1, filter: { about: [USER] }) { totalCount }
    AGENT: knowledge(first: 1, filter: { about: [AGENT] }) { totalCount }
  }
}`;

export async function matrix(path, params) {
  const levels = await Promise.all(
    pathsTo(path).map(async (step) =>
      found((await request(COUNTS, { path: step })).scope, "scope"),
    ),
  );
  const audiences = Object.keys(AUDIENCES);
  const most = Math.max(
    1,
    ...levels.flatMap((scope) => audiences.map((about) => scope[about].totalCount)),
  );

  function cell(scope, about) {
    const total = scope[about].totalCount;
    const chosen = scope.path === (params.from ?? path) && about === params.about;
    const narrowed = chosen ? {} : { from: scope.path !== path && scope.path, about };
    return h(
      "td",
      h(
        "a",
        {
          href: link("organization", { scope: path, ...narrowed }),
          class: !total && "muted",
          style: { "--heat": Math.sqrt(total / most) },
          "data-key": `${scope.path} ${about}`,
          "aria-current": chosen,
          "aria-label": `${number(total)} in ${scope.name} about ${AUDIENCES[about].toLowerCase()}`,
        },
        number(total),
      ),
    );
  }

  return h(
    "table.matrix",
    h(
      "thead",
      h(
        "tr",
        ["Applies here from", ...Object.values(AUDIENCES)].map((heading) =>
          h("th", { scope: "col" }, heading),
        ),
      ),
    ),
    h(
      "tbody",
      levels.map((scope) =>
        h(
          "tr",
          h(
            "th",
            { scope: "row" },
            h(
              "div.cluster",
              icon(scope.level),
              scope.name,
              scope.level !== "PLATFORM" && h("span.muted.small.wide-only", sentence(scope.level)),
            ),
          ),
          audiences.map((about) => cell(scope, about)),
        ),
      ),
    ),
  );
}
