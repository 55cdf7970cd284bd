// Reviews: showing one, giving one, and drawing a learning from them.

import { gql, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { nameOf, parseJson } from "../../lib/format.js";
import { go, link } from "../../lib/router.js";
import { badge, when } from "../../ui/badges.js";
import { field, input, select, textarea } from "../../ui/controls.js";
import { formDialog } from "../../ui/dialog.js";
import { codeDiff, prose } from "../../ui/text.js";

gql`fragment Reviewed on Review {
  id verdict note correction superseded createdAt reviewer { ...Who }
}`;
gql`fragment Cited on Review { ...Reviewed run { id runKey output } }`;

const REVIEW = gql`mutation Review($input: RunReviewInput!) {
  runReview(input: $input) { review { id } }
}`;
const PROPOSE = gql`mutation ProposeLearning($input: LearningProposeInput!) {
  learningPropose(input: $input) { proposal { id } }
}`;
const VERDICTS = [
  ["CONFIRMED", "Confirm"],
  ["CORRECTED", "Correct"],
  ["REJECTED", "Reject"],
];

/** A cited review brings its run, and links to it. */
export const reviewCard = (review, run = review.run) =>
  h(
    "div.card",
    h(
      "div.meta",
      badge(review.verdict),
      h("strong", nameOf(review.reviewer)),
      review.run && ["on", h("a", { href: link("runs", { run: run.id }) }, run.runKey ?? "a run")],
      h("span.push", when(review.createdAt)),
    ),
    review.note && prose(review.note),
    review.correction !== null && codeDiff(run?.output, review.correction),
  );

export function reviewRun(run) {
  const output = JSON.stringify(run.output, null, 2);
  const correction = field(
    "The output as it should be",
    textarea("correction", output, { class: "mono", rows: 7 }),
  );
  const onchange = ({ target }) => (correction.hidden = target.value !== "CORRECTED");
  correction.hidden = true;
  formDialog({
    title: "Review this run",
    fields: [
      field("Verdict", select("verdict", VERDICTS, null, { onchange })),
      correction,
      field("Note", input("note")),
    ],
    verb: "Submit review",
    done: "Reviewed",
    save({ verdict, note, correction: typed }) {
      const corrected = verdict === "CORRECTED" ? parseJson(typed, "The correction") : undefined;
      return request(REVIEW, {
        input: { run: run.id, verdict, note: note || undefined, correction: corrected },
      });
    },
  });
}

export const proposeLearning = (run, reviews) =>
  formDialog({
    title: `Propose a learning for ${run.scope.path}`,
    fields: [
      field(
        "What should agents learn?",
        textarea("text", reviews[0].note, { required: true }),
        "It cites this run's reviews. Another reviewer decides.",
      ),
      field("Key", input("key")),
    ],
    verb: "Propose",
    done: "Proposed",
    async save({ text, key }) {
      const proposed = {
        scope: run.scope.path,
        text,
        key: key || undefined,
        reviews: reviews.map(({ id }) => id),
      };
      const { learningPropose } = await request(PROPOSE, { input: proposed });
      go(link("inbox", { entry: learningPropose.proposal.id }));
    },
  });
