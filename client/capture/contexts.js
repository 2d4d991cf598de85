// Audio contexts with the worklet loaded. They are kept, because loading it needs the network,
// and a nurse may press Record or Resume out of range.

import { Problem } from "../problem.js";

export const WORKLET = new URL("worklet.js", import.meta.url);

const HIGHEST_RATE = 96_000; // the server's limit
const USUAL_RATE = 48_000;

/** @type {Map<number | null, Promise<AudioContext>>} by rate; null is the device's own */
const contexts = new Map();

/**
 * A rate is asked for only when the device's own will not do, because Firefox refuses any other.
 * @param {number | null} neededRate
 */
export async function contextFor(neededRate) {
  const own = await contextAt(null);
  const rate = neededRate ?? (own.sampleRate > HIGHEST_RATE ? USUAL_RATE : own.sampleRate);
  return rate === own.sampleRate ? own : contextAt(rate);
}

/** @param {number | null} rate */
function contextAt(rate) {
  const context = contexts.get(rate) ?? prepare(rate);
  contexts.set(rate, context);
  context.catch(() => contexts.delete(rate));
  return context;
}

/** @param {number | null} rate */
async function prepare(rate) {
  const context = new AudioContext(rate ? { sampleRate: rate } : {});
  context.suspend();
  context.addEventListener("statechange", () => context.state === "closed" && contexts.delete(rate));
  try {
    await context.audioWorklet.addModule(WORKLET);
  } catch {
    context.close();
    throw new Problem("Part of the page did not load. Check the connection, then try again.");
  }
  return context;
}
