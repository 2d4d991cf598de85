// One handover, live or stored: its transcript beside its form, or its plain words for a patient.

import { banner, button, fill, h } from "../dom.js";
import { bedAndName } from "../format.js";
import { handoverOf, load, recordingOf } from "../handovers.js";
import { icon } from "../icons.js";
import { messageOf, Problem } from "../problem.js";
import { takeOver } from "../recording/recordings.js";
import { may } from "../session.js";
import { state, update, watch } from "../state.js";
import { byline, statusChip } from "./earlier.js";
import { emergencyForm } from "./emergency.js";
import { formPanel } from "./form.js";
import { openRecordingId } from "./home.js";
import { player } from "./listen.js";
import { plainPanel } from "./plain.js";
import { transcriptPanel } from "./transcript.js";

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
    tabs(signal),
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
 * @param {string} id
 * @param {AbortSignal} signal
 */
function heading(id, signal) {
  const title = h("h1", { tabindex: -1 });
  const about = h("div", { class: "about" });
  watch(
    signal,
    () => [handoverOf(id).summary, Boolean(recordingOf(id)), openRecordingId()],
    (summary, isLive, openId) => {
      const named = summary ?? recordingOf(id)?.ticket;
      fill(title, bedAndName(named?.bed, named?.patient) || "Handover");
      if (isLive || !summary) return fill(about);
      const isMine = summary.author === state.session?.user?.name;
      const mayCarryOn = summary.status === "recording" && isMine && !openId;
      fill(
        about,
        statusChip(summary),
        h("small", {}, byline(summary)),
        mayCarryOn && button({}, () => takeOver(summary), "Carry on here"),
      );
    },
  );
  const back = h("a", { class: "button plain", href: "#/", "aria-label": "All handovers" }, icon("back"));
  return h("div", { class: "heading" }, back, h("div", {}, title, about));
}

/** @param {AbortSignal} signal */
function tabs(signal) {
  const element = h("div", { class: "tabs", role: "group", "aria-label": "Show" });
  const wide = matchMedia("(width >= 46rem)"); // as in shell.css, where the first two panels stand side by side

  function show() {
    /** @type {[typeof state.panel, string][]} */
    const choices = wide.matches
      ? [["transcript", "Transcript and form"]]
      : [
          ["transcript", "Transcript"],
          ["form", "Form"],
        ];
    choices.push(["plain", "Patient view"]);
    const current = wide.matches && state.panel === "form" ? "transcript" : state.panel;
    const buttons = choices.map(([panel, label]) =>
      button(
        { "aria-pressed": String(panel === current), "data-key": panel },
        () => update({ panel }),
        label,
      ),
    );
    fill(element, ...buttons);
  }
  wide.addEventListener("change", show, { signal });
  watch(signal, () => [state.panel], show);
  return element;
}
