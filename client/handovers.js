// What the page knows of each handover: from the socket while it is live, and over HTTP.

import { request } from "./api.js";
import { Problem } from "./problem.js";
import { state, update } from "./state.js";

/** @import { FormUpdate, Handover, Segment } from "./types.js" */

/** @type {Handover} */
const EMPTY = { summary: null, segments: [], draft: "", patients: [], confirmed: [] };

/** @param {string} id */
export function handoverOf(id) {
  return Object.hasOwn(state.handovers, id) ? state.handovers[id] : EMPTY;
}

/**
 * This device's unfinished recording of a handover, if it has one.
 * @param {string} id the handover's, or the recording's key until the server has given one
 */
export function recordingOf(id) {
  return Object.values(state.recordings).find(({ ticket }) => ticket.handover === id || ticket.key === id);
}

/**
 * The patient that the nurse picked. Otherwise, the one being spoken of, or the first of a stored round.
 * @param {string} id
 */
export function shownPatient(id) {
  const { patients } = handoverOf(id);
  return patients.find((patient) => patient.id === state.patientId) ?? patients.at(recordingOf(id) ? -1 : 0);
}

/**
 * Takes a `partial`, `final`, `concepts` or `form` frame.
 * @param {string} id
 * @param {any} frame
 */
export function receive(id, frame) {
  const handover = handoverOf(id);
  if (frame.type === "partial") change(id, { draft: frame.text });
  if (frame.type === "final") change(id, { draft: frame.draft, segments: withSegments(handover, [frame]) });
  if (frame.type === "concepts" && handover.segments[frame.segment]?.revision === frame.revision) {
    const segment = { ...handover.segments[frame.segment], concepts: frame.concepts };
    change(id, { segments: withSegments(handover, [segment]) });
  }
  if (frame.type === "form") change(id, withForm(handover, frame));
}

/** @param {string} id */
export async function load(id) {
  const { segments, form, ...summary } = await request("GET", pathOf(id));
  change(id, { summary, segments: withSegments(handoverOf(id), segments), ...withAnsweredForm(id, form) });
}

/**
 * Undoes an edit, settles a check or picks a sense.
 * @param {string} id
 * @param {Segment} segment
 * @param {object} action
 */
export async function revise(id, { segment, revision }, action) {
  const answer = await post(id, `/segments/${segment}/revisions`, { revision, ...action });
  change(id, {
    segments: withSegments(handoverOf(id), [answer.segment]),
    ...withAnsweredForm(id, answer.form),
  });
}

/**
 * Splits or merges patients, sets an SpO2 scale or confirms a flagged value.
 * @param {string} id
 * @param {object} action
 */
export async function changeForm(id, action) {
  const { form } = await post(id, "/patients", action);
  change(id, withAnsweredForm(id, form));
}

/** Forgets every handover that is not being recorded. */
export function forgetStored() {
  update({
    handovers: Object.fromEntries(Object.entries(state.handovers).filter(([id]) => recordingOf(id))),
  });
}

/** @param {string} id */
export function pathOf(id) {
  return `/v1/handovers/${encodeURIComponent(id)}`;
}

/**
 * @param {string} id
 * @param {string} path
 * @param {object} body
 */
async function post(id, path, body) {
  try {
    return await request("POST", pathOf(id) + path, body);
  } catch (error) {
    if (error instanceof Problem && error.code === "conflict") await load(id);
    throw error;
  }
}

/**
 * @param {string} id
 * @param {Partial<Handover>} changes
 */
function change(id, changes) {
  update({ handovers: { ...state.handovers, [id]: { ...handoverOf(id), ...changes } } });
}

/**
 * @param {Handover} handover
 * @param {Segment[]} arrivals
 */
function withSegments(handover, arrivals) {
  const segments = [...handover.segments];
  for (const arrival of arrivals) {
    const known = segments[arrival.segment];
    if (!known || supersedes(arrival, known)) segments[arrival.segment] = arrival;
  }
  return segments;
}

/**
 * Later words can change a segment's concepts without making a new revision.
 * @param {Segment} arrival
 * @param {Segment} known
 */
function supersedes(arrival, known) {
  if (arrival.revision !== known.revision) return arrival.revision > known.revision;
  return JSON.stringify(arrival.concepts) !== JSON.stringify(known.concepts);
}

/**
 * @param {Handover} handover
 * @param {FormUpdate} form
 */
function withForm(handover, { full, patients, removed = [], confirmed = handover.confirmed }) {
  const replaced = new Set([...removed, ...patients.map((patient) => patient.id)]);
  const kept = full ? [] : handover.patients.filter((patient) => !replaced.has(patient.id));
  return { patients: [...kept, ...patients].sort((a, b) => a.start - b.start), confirmed };
}

/**
 * A live socket sends every change of the form in order, and an HTTP answer may be older than its last.
 * @param {string} id
 * @param {FormUpdate | null} form
 */
function withAnsweredForm(id, form) {
  return !form || recordingOf(id)?.connection === "live" ? {} : withForm(handoverOf(id), form);
}
