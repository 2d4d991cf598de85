// The form beside the transcript: one patient at a time, laid out by the chosen view.

import { request } from "../api.js";
import { banner, chip, fill, h, select } from "../dom.js";
import { capitalised } from "../format.js";
import { handoverOf, shownPatient } from "../handovers.js";
import { messageOf } from "../problem.js";
import { prefer, state, update, watch } from "../state.js";
import { sectionsOf } from "./form-sections.js";
import { flagsOf } from "./form-values.js";
import { patientPicker, roundTools } from "./round.js";

/** @import { Patient } from "../types.js" */

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
export function formPanel(id, signal) {
  const chooser = h("div");
  const scroller = h("div", { class: "scroller stack", tabindex: 0, role: "group", "aria-label": "Values" });

  watch(
    signal,
    () => [state.reachable],
    async () => {
      if (state.formViews.length > 0) return;
      try {
        update({ formViews: (await request("GET", "/v1/form/views")).views });
      } catch (error) {
        if (state.reachable) fill(chooser, banner("bad", messageOf(error)));
      }
    },
  );
  watch(
    signal,
    () => [state.formViews],
    (views) => fill(chooser, views.length > 0 && viewChooser()),
  );
  watch(
    signal,
    () => [handoverOf(id).patients, shownPatient(id), handoverOf(id).confirmed.join(), chosenView()],
    (_patients, patient, _confirmed, view) => {
      if (!patient) return fill(scroller, h("p", { class: "empty" }, "The form fills in from what is said."));
      fill(
        scroller,
        patientPicker(id, patient),
        checklist(patient),
        flagsOf(id, patient),
        ...sectionsOf(id, patient, view?.sections ?? []),
        roundTools(id, patient, signal),
      );
    },
  );
  const top = h("div", { class: "panel-top" }, h("h2", {}, "Form"), chooser);
  return h("section", { class: "panel card form", "aria-label": "Form" }, top, scroller);
}

function chosenView() {
  return state.formViews.find(({ name }) => name === state.formView) ?? state.formViews.at(0);
}

function viewChooser() {
  const element = select(
    "view",
    state.formViews.map(({ name, title }) => [name, title]),
    chosenView()?.name,
  );
  element.ariaLabel = "Form layout";
  element.addEventListener("change", () => prefer("formView", element.value));
  return element;
}

/** @param {Patient} patient */
function checklist(patient) {
  const items = patient.checklist.map(({ item, done, message }) =>
    h(
      "li",
      { title: message },
      done ? chip("good", "tick", capitalised(item)) : chip("quiet", "open", `${capitalised(item)} not said`),
    ),
  );
  return h("ul", { class: "row", "aria-label": "Checklist" }, ...items);
}
