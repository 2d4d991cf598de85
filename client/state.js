// The one place for state. Values are replaced, never changed, so a watcher need only compare identity.

/** @import { FormView, Handover, RecordingStatus, Session, Span } from "./types.js" */

/**
 * @typedef {object} State
 * @property {Session | null} session
 * @property {boolean} reachable whether the server answered the last request
 * @property {string} route the address's fragment
 * @property {Record<string, RecordingStatus>} recordings those unfinished on this device, by key
 * @property {Record<string, Handover>} handovers those on screen or being recorded, by id
 * @property {boolean} screenMaySleep
 * @property {string | null} notice what last went wrong
 * @property {"transcript" | "form" | "plain"} panel
 * @property {string | null} patientId whose form is shown, if the nurse has picked one
 * @property {Span | null} source the words behind the value that was last tapped
 * @property {FormView[]} formViews
 * @property {string} formView the name of the chosen one
 * @property {string | null} theme null follows the device
 */

/** @type {State} */
const values = {
  session: null,
  reachable: true,
  route: location.hash,
  recordings: {},
  handovers: {},
  screenMaySleep: false,
  notice: null,
  panel: "transcript",
  patientId: null,
  source: null,
  formViews: [],
  formView: localStorage.getItem("formView") ?? "isbar",
  theme: localStorage.getItem("theme"),
};

/** @type {Readonly<State>} */
export const state = values;

/** @type {Set<() => void>} */
const watchers = new Set();

/** @param {Partial<State>} changes */
export function update(changes) {
  Object.assign(values, changes);
  for (const watcher of watchers) watcher();
}

/**
 * Sets a preference that this device keeps.
 * @param {"formView" | "theme"} name
 * @param {string} value
 */
export function prefer(name, value) {
  localStorage.setItem(name, value);
  update({ [name]: value });
}

/**
 * Calls `show` with the values that `select` picks: now, and whenever one changes, until `signal` aborts.
 * @template {unknown[]} Values
 * @param {AbortSignal} signal
 * @param {() => [...Values]} select
 * @param {NoInfer<(...picked: Values) => void>} show
 */
export function watch(signal, select, show) {
  if (signal.aborted) return;
  /** @type {Values | undefined} */
  let shown;
  function watcher() {
    const picked = select();
    if (shown?.every((value, index) => value === picked[index])) return;
    shown = picked;
    show(...picked);
  }
  watchers.add(watcher);
  signal.addEventListener("abort", () => watchers.delete(watcher));
  watcher();
}
