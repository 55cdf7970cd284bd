// Modal dialogs. They lie outside the view, so a live update never disturbs what is being typed.

import { h } from "../lib/dom.js";
import { refresh } from "../lib/router.js";
import { button, valuesOf } from "./controls.js";
import { toast } from "./toast.js";

export function openDialog(label, ...content) {
  const dialog = h("dialog", { "aria-label": label, onclose: () => dialog.remove() }, content);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Ask for values and hand them to `save`. If that throws, the form stays, with the reason.
 * Otherwise the view is drawn again, and `done` is announced.
 */
export function formDialog({ title, fields, verb, look = "primary", save, done }) {
  const problem = h("p.problem", { role: "alert" });
  const submit = h("button.button", { class: look }, verb);

  async function onsubmit(event) {
    event.preventDefault();
    if (submit.disabled) return;
    submit.disabled = true;
    try {
      await save(valuesOf(form));
      dialog.close();
      if (done) toast(done);
      refresh();
    } catch (error) {
      problem.textContent = error.message;
      submit.disabled = false;
    }
  }

  function onkeydown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  }

  const form = h(
    "form.stack",
    { onsubmit, onkeydown },
    h("h2", title),
    fields,
    problem,
    h(
      "div.cluster.end",
      button("Cancel", () => dialog.close()),
      submit,
    ),
  );
  const dialog = openDialog(title, form);
}
