// What stands in for content: loading, empty and failed.

import { h } from "../lib/dom.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";

const HEADINGS = { NOT_FOUND: "Not found", FORBIDDEN: "Your role does not allow this" };

export const loading = () =>
  h(
    "div.skeleton",
    { role: "status", "aria-label": "Loading" },
    [1, 2, 3, 4, 5].map(() => h("div")),
  );

export const empty = (heading, advice) =>
  h("div.state", icon("nothing"), h("strong", heading), advice && h("p.muted", advice));

export const failure = (error, retry) =>
  h(
    "div.state.failed",
    { role: "alert" },
    icon("alert"),
    h("strong", HEADINGS[error.code] ?? "This did not load"),
    h("p.muted", error.message),
    retry && button("Try again", retry),
  );

/** For one part of a view, whose failure should leave the rest standing. */
export const orFailure = (promise) => promise.catch((error) => failure(error));
