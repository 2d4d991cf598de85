// The form beside the transcript: one patient at a time, laid out by the chosen view.

import { request } from "../api.js";
import { banner, chip, fill, h, select } from "../dom.js";
import { bedAndName, capitalised } from "../format.js";
import { handoverOf, shownPatient } from "../handovers.js";
import { messageOf } from "../problem.js";
import { prefer, state, update, watch } from "../state.js";
import { sectionsOf } from "./form-sections.js";
import { flagsOf } from "./form-values.js";
import { patientPicker, roundTools } from "./round.js";

/** @import { Patient } from "../types.js" */

const CLICK_FOLLOWS_MS = 50;

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
export function formPanel(id, signal) {
  const title = h("h2");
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
  function draw() {
    const patient = shownPatient(id);
    // Whose form it is stays in sight however far it is scrolled.
    fill(title, bedAndName(patient?.bed, patient?.name) || "Form");
    if (!patient) return fill(scroller, h("p", { class: "empty" }, "The form fills in from what is said."));
    fill(
      scroller,
      patientPicker(id, patient),
      glance(patient),
      flagsOf(id, patient),
      ...sectionsOf(id, patient, chosenView()?.sections ?? []),
      roundTools(id, patient, signal),
    );
  }
  watch(
    signal,
    () => [handoverOf(id).patients, shownPatient(id), handoverOf(id).confirmed, chosenView()],
    notWhilePressed(scroller, draw, signal),
  );
  const top = h("div", { class: "panel-top" }, title, chooser);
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

/**
 * The form changes twice a second as the nurse speaks, and a button replaced under a finger loses its tap.
 * @param {HTMLElement} area
 * @param {() => void} draw
 * @param {AbortSignal} signal
 */
function notWhilePressed(area, draw, signal) {
  let isPressed = false;
  let isStale = false;
  function drawWhenFree() {
    isStale = isPressed;
    if (!isPressed) draw();
  }
  function release() {
    isPressed = false;
    if (isStale) drawWhenFree();
  }
  area.addEventListener("pointerdown", () => (isPressed = true));
  for (const type of ["pointerup", "pointercancel", "contextmenu"]) {
    addEventListener(type, () => isPressed && setTimeout(release, CLICK_FOLLOWS_MS), { signal });
  }
  return drawWhenFree;
}

/**
 * The checklist of a safe handover, and any score.
 * @param {Patient} patient
 */
function glance({ checklist, score_details: scores }) {
  const chips = checklist.map(({ item, done }) =>
    done ? chip("good", "tick", capitalised(item)) : chip("quiet", "open", `${capitalised(item)} missing`),
  );
  for (const { title, total, band } of scores) {
    if (total !== null)
      chips.push(chip("figure", "pulse", [`${title} score ${total}`, band].filter(Boolean).join(", ")));
  }
  return h("ul", { class: "row", "aria-label": "At a glance" }, ...chips.map((each) => h("li", {}, each)));
}
