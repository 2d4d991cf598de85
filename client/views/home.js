// The first screen: one button to record, and the earlier handovers.

import { field, fill, form, h } from "../dom.js";
import { icon } from "../icons.js";
import { startRecording } from "../recording/recordings.js";
import { may } from "../session.js";
import { state, watch } from "../state.js";
import { earlierHandovers } from "./earlier.js";
import { wardField } from "./wards.js";

/** @param {AbortSignal} signal */
export function homeScreen(signal) {
  const start = h("section", { class: "card stack start", "aria-label": "New handover" });
  watch(
    signal,
    () => [openRecordingId()],
    (id) => fill(start, ...(id ? stillOpen(id) : newHandover())),
  );
  return h(
    "div",
    { class: "page home" },
    h("h1", { class: "unseen", tabindex: -1 }, "Handovers"),
    may("record") && start,
    may("read") && earlierHandovers(signal),
  );
}

/** The handover that this person has begun on this device and not yet stopped. */
function openRecordingId() {
  const tickets = Object.values(state.recordings).map(({ ticket }) => ticket);
  const ticket = tickets.find(({ user, stopped }) => user === state.session?.user?.name && !stopped);
  return ticket && (ticket.handover ?? ticket.key);
}

/** @param {string} id */
function stillOpen(id) {
  return [
    h("h2", {}, "A handover is open"),
    h("p", { class: "muted" }, "Stop it before you start another."),
    h("a", { class: "button primary", href: `#/handover/${id}` }, "Go back to it"),
  ];
}

function newHandover() {
  /** @param {Record<string, string>} values */
  async function begin({ ward = "", bed, patient, source }) {
    const isSample = source === "sample";
    const about = isSample
      ? { bed: "", patient: "Sample handover" }
      : { bed: bed.trim(), patient: patient.trim() };
    location.hash = `#/handover/${await startRecording({ ward, isSample, ...about })}`;
  }
  return [
    h("h2", {}, "New handover"),
    h(
      "p",
      { class: "muted" },
      "Add the bed and name if you like: they help it hear names. For a round, leave them empty.",
    ),
    form(
      begin,
      wardField(),
      h(
        "div",
        { class: "bed-and-name" },
        field("Bed", h("input", { name: "bed", autocomplete: "off", maxlength: 20 })),
        field(
          "Patient",
          h("input", { name: "patient", autocomplete: "off", spellcheck: "false", maxlength: 100 }),
        ),
      ),
      h(
        "div",
        { class: "stack" },
        h("button", { class: "primary record" }, icon("microphone"), "Record"),
        h("button", { class: "plain", name: "source", value: "sample" }, icon("play"), "Try a sample"),
      ),
    ),
  ];
}
