// One handover, live or stored: its transcript beside its form, or its plain words for a patient.

import { banner, button, fill, h } from "../dom.js";
import { bedAndName } from "../format.js";
import { handoverOf, load, recordingOf } from "../handovers.js";
import { messageOf, Problem } from "../problem.js";
import { finishFromHere } from "../recording/recordings.js";
import { may } from "../session.js";
import { state, update, watch } from "../state.js";
import { byline, statusChip } from "./earlier.js";
import { formPanel } from "./form.js";
import { flagSign, hasFlags } from "./form-values.js";
import { backLink } from "./header.js";
import { player } from "./listen.js";
import { plainPanel } from "./plain.js";
import { transcriptPanel } from "./transcript.js";
import { emergencyForm } from "./wards.js";

const POLL_MS = 3000;

/**
 * @param {string} id the handover's, or its recording's key until the server has given one
 * @param {AbortSignal} signal
 */
export function handoverScreen(id, signal) {
  const trouble = h("div", { class: "trouble", role: "alert" });
  const panels = h(
    "div",
    { class: "panels" },
    transcriptPanel(id, signal),
    formPanel(id, signal),
    plainPanel(id, signal),
  );
  const element = h(
    "div",
    { class: "handover" },
    heading(id, signal),
    tabs(id, signal),
    trouble,
    panels,
    player(id, signal),
  );

  async function refresh() {
    try {
      await load(id);
      fill(trouble);
    } catch (error) {
      // A live handover needs nothing but its socket, and the bar below says how that stands.
      if (!recordingOf(id)) fill(trouble, refusal(error, refresh));
    }
    element.classList.toggle("shut", !recordingOf(id) && handoverOf(id).summary === null);
  }
  watch(
    signal,
    () => [recordingOf(id)?.ticket.handover],
    (serverId) => {
      if (serverId && serverId !== id) location.replace(`#/handover/${serverId}`);
      else if (serverId !== null) refresh();
    },
  );
  const isStale = () => !state.reachable || handoverOf(id).summary?.status === "transcribing";
  const polling = setInterval(() => !recordingOf(id) && isStale() && refresh(), POLL_MS);
  signal.addEventListener("abort", () => clearInterval(polling));
  watch(
    signal,
    () => [state.panel],
    (panel) => (element.dataset.panel = panel),
  );
  return element;
}

/**
 * @param {unknown} error
 * @param {() => unknown} retry
 */
function refusal(error, retry) {
  const mayBreakIn = error instanceof Problem && error.code === "other_ward" && may("emergency");
  if (!mayBreakIn) return banner("bad", messageOf(error));
  const title = h("h2", {}, "This handover belongs to another ward");
  return h("div", { class: "gate card stack" }, title, emergencyForm(error.ward, retry));
}

/**
 * Only what the nurse typed names a patient here: a name that was heard may be wrong.
 * @param {string} id
 */
function titleOf(id) {
  const { summary, patients } = handoverOf(id);
  if (patients.length > 1) return `Round of ${patients.length} patients`;
  const named = summary ?? recordingOf(id)?.ticket;
  return bedAndName(named?.bed, named?.patient) || "Handover";
}

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
function heading(id, signal) {
  const title = h("h1", { tabindex: -1 });
  const about = h("div", { class: "about" });
  watch(
    signal,
    () => [titleOf(id)],
    (text) => fill(title, text),
  );
  watch(
    signal,
    () => [handoverOf(id).summary, Boolean(recordingOf(id))],
    (summary, isLive) => {
      if (isLive || !summary) return fill(about);
      const isMine = summary.author === state.session?.user?.name;
      const mayFinish = summary.status === "recording" && isMine;
      fill(
        about,
        statusChip(summary),
        h("small", {}, byline(summary)),
        mayFinish && button({}, () => finishFromHere(summary), "Finish it"),
      );
    },
  );
  return h("div", { class: "heading" }, backLink(), h("div", {}, title, about));
}

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
function tabs(id, signal) {
  const element = h("div", { class: "tabs", role: "group", "aria-label": "Show" });
  const wide = matchMedia("(width >= 46rem)"); // as in shell.css, where the first two panels stand side by side
  let isFlagged = false;

  /**
   * @param {typeof state.panel} panel
   * @param {import("../dom.js").Child[]} label
   */
  function tab(panel, ...label) {
    const current = wide.matches && state.panel === "form" ? "transcript" : state.panel;
    return button(
      { "aria-pressed": String(panel === current), "data-key": panel },
      () => update({ panel }),
      ...label,
    );
  }
  function show() {
    fill(
      element,
      tab("transcript", wide.matches ? "Transcript and form" : "Transcript"),
      !wide.matches && tab("form", "Form", isFlagged && flagSign()),
      tab("plain", "Patient view"),
    );
  }
  wide.addEventListener("change", show, { signal });
  watch(signal, () => [state.panel], show);
  watch(
    signal,
    () => [handoverOf(id).patients, handoverOf(id).confirmed],
    (patients) => {
      if (patients.some((patient) => hasFlags(id, patient)) === isFlagged) return;
      isFlagged = !isFlagged;
      show();
    },
  );
  return element;
}
