// Proposals that wait for a decision.

import { gql, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { nameOf } from "../../lib/format.js";
import { badge, when } from "../../ui/badges.js";
import { excerpt } from "../../ui/knowledge.js";
import { proposalDetails } from "./proposal.js";

export const name = "proposals";
export const title = "Proposals";
export const nothing = ["No proposal is waiting", "New ones appear here as they are made."];

const OPEN = gql`query OpenProposals($scope: String, $after: String) {
  inbox(first: 50, after: $after, filter: { states: [OPEN, STALE], scope: $scope }) {
    nodes { id kind state text createdAt proposer { ...Who } }
    pageInfo { ...More }
  }
}`;

export const list = async (scope, after) => (await request(OPEN, { scope, after })).inbox;

export const summary = ({ kind, state, text, proposer, createdAt }) => [
  excerpt(text ?? "Its text was forgotten."),
  h(
    "div.meta",
    badge(kind),
    state === "STALE" && badge(state),
    nameOf(proposer),
    h("span.push", when(createdAt)),
  ),
];

export const lookup = (id) => ({ id });

export const details = ({ id }) => proposalDetails(id);
