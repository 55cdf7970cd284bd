// One proposal: what it asks for, its evidence, and the decision.

import { found, gql, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { count, nameOf, sentence } from "../../lib/format.js";
import { link } from "../../lib/router.js";
import { holds, session } from "../../lib/session.js";
import { badge, tag, when } from "../../ui/badges.js";
import { button, field, input, linkButton, textarea } from "../../ui/controls.js";
import { formDialog } from "../../ui/dialog.js";
import { audienceOf, itemCard } from "../../ui/knowledge.js";
import { facts, notice, section } from "../../ui/page.js";
import { prose, textDiff } from "../../ui/text.js";
import { toast } from "../../ui/toast.js";
import { reviewCard } from "../runs/reviews.js";
import { advance } from "./advance.js";

const PROPOSAL = gql`query Proposal($id: ID!) {
  node(id: $id) {
    ... on Proposal {
      id kind knowledgeKind state staleness text reason key about createdAt
      scope { path } actor { ...Who } proposer { ...Who } result { id }
      replaces { text }
      source { text knowledge { ...Item } }
      decisions { approve note at decider { ...Who } }
      evaluation {
        checks { rule required passed }
        supporting { ...Weighed } contrary { ...Weighed }
        duplicates { ...Item } conflicts { ...Item }
        newScopes { path } newReaders { handle }
      }
    }
  }
}`;
gql`fragment Weighed on Evidence { count reviewers workspaces reviews { ...Cited } }`;

const DECIDE = gql`mutation Decide($input: ProposalDecideInput!) {
  proposalDecide(input: $input) { proposal { state } }
}`;
const WITHDRAW = gql`mutation Withdraw($proposal: ID!) {
  proposalWithdraw(input: { proposal: $proposal }) { proposal { state } }
}`;
const SHOWN = 10;

export async function proposalDetails(id) {
  const proposal = found((await request(PROPOSAL, { id })).node, "proposal");
  const { text, replaces, source, evaluation, result } = proposal;
  return [
    h(
      "div.meta",
      badge(proposal.kind),
      badge(proposal.state),
      `Proposed by ${nameOf(proposal.proposer)}`,
      h("span.push", when(proposal.createdAt)),
    ),
    text && h("div.lead", replaces ? textDiff(replaces.text, text) : prose(text)),
    proposal.staleness &&
      notice(
        "amber",
        `It can no longer be approved: ${sentence(proposal.staleness).toLowerCase()}.`,
      ),
    proposal.decisions.map(decision),
    h(
      "div.cluster",
      actions(proposal),
      result && linkButton("Lineage", link("lineage", { item: result.id })),
    ),
    facts({
      Becomes: `A ${proposal.knowledgeKind.toLowerCase()}${proposal.scope ? ` of ${proposal.scope.path}` : ""}`,
      About: audienceOf(proposal),
      Key: proposal.key && h("code", proposal.key),
      Reason: proposal.reason,
      "New to": evaluation && reach(evaluation),
      Policy: evaluation?.checks.length > 0 && h("div.meta", evaluation.checks.map(check)),
    }),
    source && section("Promoted from", itemCard({ ...source.knowledge, text: source.text })),
    evaluation && [
      evidence("For it", evaluation.supporting),
      evidence("Against it", evaluation.contrary),
      items("May conflict with", evaluation.conflicts),
      items("May repeat", evaluation.duplicates),
    ],
  ];
}

const decision = ({ approve, decider, note, at }) =>
  notice(
    approve ? "green" : "red",
    `${approve ? "Approved" : "Rejected"} by ${nameOf(decider)}, `,
    when(at),
    note && `: ${note}`,
  );

const check = ({ rule, required, passed }) =>
  badge(
    passed ? "PASSED" : "FAILED",
    `${passed ? "✓" : "✗"} ${sentence(rule)}${required ? `: ${required}` : ""}`,
  );

function reach({ newScopes, newReaders }) {
  const names = [
    ...newScopes.map((scope) => scope.path),
    ...newReaders.map((reader) => reader.handle),
  ];
  return (
    names.length > 0 &&
    h(
      "div.meta",
      names.slice(0, SHOWN).map(tag),
      names.length > SHOWN && `and ${names.length - SHOWN} more`,
    )
  );
}

const evidence = (heading, { count: total, reviewers, workspaces, reviews }) =>
  total > 0 &&
  section(
    `${heading}: ${count(total, "review")} by ${count(reviewers, "reviewer")} in ${count(workspaces, "workspace")}`,
    reviews.slice(0, SHOWN).map((review) => reviewCard(review)),
  );

const items = (heading, alike) =>
  alike.length > 0 &&
  section(
    heading,
    alike.map((item) => itemCard(item)),
  );

function actions(proposal) {
  if (!["OPEN", "STALE"].includes(proposal.state)) return [];
  const decide = (choice) =>
    request(DECIDE, { input: { proposal: proposal.id, ...choice } }).then(advance);
  const withdraw = () => request(WITHDRAW, { proposal: proposal.id }).then(advance);
  const approve = () => decide({ approve: true }).then(() => toast("Approved"));
  return [
    holds("REVIEWER") && [
      proposal.state === "OPEN" && [
        button("Approve", approve, { look: "primary", key: "a" }),
        button("Edit and approve", () => editAndApprove(proposal, decide), { key: "e" }),
      ],
      button("Reject", () => reject(decide), { key: "x" }),
    ],
    proposal.proposer?.handle === session.viewer.actor.handle && button("Withdraw", withdraw),
  ];
}

const editAndApprove = (proposal, decide) =>
  formDialog({
    title: "Edit and approve",
    fields: [
      field("Text", textarea("text", proposal.text, { required: true })),
      field("Note", input("note")),
    ],
    verb: "Approve",
    done: "Approved",
    save: ({ text, note }) => decide({ approve: true, text, note: note || undefined }),
  });

const reject = (decide) =>
  formDialog({
    title: "Reject this proposal",
    fields: field("Note", input("note"), "Its proposer can read this."),
    verb: "Reject",
    look: "danger",
    done: "Rejected",
    save: ({ note }) => decide({ approve: false, note: note || undefined }),
  });
