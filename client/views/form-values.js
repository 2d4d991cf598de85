// The form's values, flags and scores. Each value leads back to its words and their sound.

import { banner, button, h } from "../dom.js";
import { capitalised } from "../format.js";
import { changeForm, handoverOf } from "../handovers.js";
import { icon } from "../icons.js";
import { isMicrophoneOn } from "../recording/recordings.js";
import { may } from "../session.js";
import { update } from "../state.js";
import { overlap, piecesOf } from "../text.js";
import { playWords } from "./listen.js";

/** @import { Child } from "../dom.js" */
/** @import { Item, ListName, Patient, Score, Span } from "../types.js" */

/** @type {Record<ListName, string>} */
export const LISTS = {
  observations: "Observations",
  medications: "Medicines",
  allergies: "Allergies",
  resuscitation: "Resuscitation",
  tasks: "Tasks",
  appointments: "Appointments",
  lines: "Lines and drains",
  risks: "Risks",
  findings: "Findings",
  targets: "Targets",
  stated_scores: "Scores as stated",
  not_charted: "Not charted",
};

/** @type {Record<string, string>} */
const INPUT_NAMES = { spo2: "SpO₂", systolic_bp: "blood pressure" };

/**
 * @param {string} id
 * @param {Item} item
 */
export function itemButton(id, item) {
  const { look, note } = standingOf(id, item);
  return sourceButton(id, item, `value ${look}`, item.display, note && h("small", {}, ` (${note})`));
}

/**
 * @param {string} id
 * @param {Item} item
 */
function standingOf(id, item) {
  const { confirmed, segments } = handoverOf(id);
  if (item.reason) return { look: "uncharted", note: item.reason };
  if (confirmed.includes(item.key)) return { look: "", note: "confirmed" };
  if (item.flags.length > 0) return { look: "warn", note: "to confirm" };
  // A value is no surer than the words that it was read from.
  const isDoubted = piecesOf(segments, item).some((piece) =>
    piece.segment.checks.some((check) => overlap(check, piece)),
  );
  return isDoubted ? { look: "warn", note: "check the words" } : { look: "", note: "" };
}

/**
 * @param {string} id
 * @param {Span} span
 * @param {string} text
 */
export function wordsButton(id, span, text) {
  return sourceButton(id, span, "value words", text);
}

/**
 * @param {string} id
 * @param {Patient} patient
 */
export function hasFlags(id, patient) {
  const { alerts, waiting } = flagged(id, patient);
  return alerts.length + waiting.length > 0;
}

/**
 * @param {string} id
 * @param {Patient} patient
 */
function flagged(id, patient) {
  const { confirmed } = handoverOf(id);
  const items = Object.keys(LISTS).flatMap((list) => patient[/** @type {ListName} */ (list)]);
  return {
    alerts: [...new Set(patient.score_details.flatMap(({ flags }) => flags.map(({ message }) => message)))],
    waiting: items.filter(({ flags, key }) => flags.length > 0 && !confirmed.includes(key)),
  };
}

/** Says that there are flags behind a tab or a patient's button. */
export function flagSign() {
  return h("span", { class: "flag-sign", role: "img", "aria-label": "has flags" }, icon("warning"));
}

/**
 * Everything flagged for this patient and not yet confirmed.
 * @param {string} id
 * @param {Patient} patient
 */
export function flagsOf(id, patient) {
  const { alerts, waiting } = flagged(id, patient);
  const banners = [
    ...alerts.map((message) => banner("bad", message)),
    ...waiting.map((item) => flag(id, item)),
  ];
  return banners.length > 0 && h("div", { class: "flags", role: "group", "aria-label": "Flags" }, ...banners);
}

/**
 * @param {string} id
 * @param {Patient} patient
 * @param {Score} score
 */
export function scoreCard(id, patient, { title, total, band, missing, withheld, spo2_scale: scale }) {
  const lacking = missing.map((input) => INPUT_NAMES[input] ?? input.replaceAll("_", " ")).join(", ");
  const detail = withheld ?? (total === null ? `Missing: ${lacking}.` : band && capitalised(band));
  return h(
    "div",
    { class: "score" },
    h("strong", {}, total === null ? `${title} not scored` : `${title} score ${total}`),
    detail && h("small", {}, detail),
    scale !== null && !withheld && scaleControl(id, patient, scale),
  );
}

/**
 * @param {string} id
 * @param {Patient} patient
 * @param {number} scale
 */
function scaleControl(id, patient, scale) {
  const other = scale === 1 ? 2 : 1;
  const change = () => changeForm(id, { action: "spo2_scale", offset: patient.start, scale: other });
  return h(
    "small",
    { class: "row" },
    `SpO₂ scale ${scale}`,
    may("edit") && button({ class: "plain", "data-key": "scale" }, change, `Use scale ${other}`),
  );
}

/**
 * @param {string} id
 * @param {Item} item
 */
function flag(id, item) {
  const confirm = () => changeForm(id, { action: "confirm", key: item.key });
  return banner(
    "warn",
    h("p", {}, h("strong", {}, item.display), ...item.flags.map(({ message }) => h("span", {}, message))),
    h(
      "div",
      { class: "row" },
      sourceButton(id, item, "plain", icon("play"), "Listen"),
      may("edit") && button({ "data-key": `confirm ${item.key}` }, confirm, icon("tick"), "Confirm"),
    ),
  );
}

/**
 * Shows a span's words in the transcript, and plays them unless the microphone would hear.
 * @param {string} id
 * @param {Span} span
 * @param {string} look
 * @param {Child[]} label
 */
function sourceButton(id, { start, end }, look, ...label) {
  async function showSource() {
    update({ source: { start, end } });
    const pieces = piecesOf(handoverOf(id).segments, { start, end });
    if (pieces.length > 0 && !isMicrophoneOn()) await playWords(id, pieces);
  }
  return button({ class: look, "data-key": `${look} ${start}` }, showSource, ...label);
}
