import { current, go, here, refresh } from "../../lib/router.js";

/** After a decision, move on to the next entry. Elsewhere than in the inbox, stay. */
export function advance() {
  if (current().name !== "inbox") return refresh();
  const chosen = document.querySelector("[data-walk] a.row[aria-current]");
  const next = chosen?.nextElementSibling ?? chosen?.previousElementSibling;
  go(here({ entry: next?.dataset.key }));
}
