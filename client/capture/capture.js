// Turns a source of sound into frames of samples, at the rate at which the device really runs.

import { Problem } from "../problem.js";
import { contextFor } from "./contexts.js";
import { keepScreenOn } from "./wake-lock.js";

const LAST_FRAME_WAIT_MS = 1000;
const SUSPENDED =
  "The device stopped the sound, as it does for a call or the screen lock. Nothing is being recorded.";

/**
 * @typedef {object} Capture
 * @property {number} sampleRate
 * @property {(onFrame: (samples: Int16Array) => void) => void} listen earlier frames wait for this call
 * @property {() => Promise<void>} close delivers the last frame, then lets go of the device
 */

/**
 * Call this from a tap or a key press, without which browsers keep sound off.
 * @param {import("./sources.js").Source} source
 * @param {number | null} neededRate the rate of the recording that this carries on, if there is one
 * @param {(problem: string | null) => void} onEnd
 * @returns {Promise<Capture>}
 */
export async function openCapture(source, neededRate, onEnd) {
  if (!isSecureContext) {
    throw new Problem(
      "Browsers record only on a secure page. Ask your IT staff for Bedside's https:// address.",
    );
  }
  const context = await contextFor(neededRate);
  context.resume(); // now, while the tap still counts
  const closing = new AbortController();
  /** @param {string | null} problem */
  const end = (problem) => closing.signal.aborted || onEnd(problem);

  const sound = await source(context, end).catch((error) => {
    context.suspend();
    throw error;
  });
  const framer = new AudioWorkletNode(context, "framer", { channelCount: 1, channelCountMode: "explicit" });
  // Its output is silent, but Safari runs only the nodes that lead to the speakers.
  sound.node.connect(framer).connect(context.destination);
  sound.start();
  context.resume(); // again, because opening the microphone can interrupt it
  context.addEventListener("statechange", () => context.state === "running" || end(SUSPENDED), {
    signal: closing.signal,
  });
  keepScreenOn(closing.signal);

  return {
    sampleRate: context.sampleRate,
    listen(onFrame) {
      framer.port.onmessage = ({ data }) => data && onFrame(data);
    },
    async close() {
      closing.abort();
      await lastFrame(framer.port);
      framer.port.close();
      framer.disconnect();
      sound.node.disconnect();
      sound.release();
      if (context.state === "running") await context.suspend();
    },
  };
}

/**
 * @param {MessagePort} port
 * @returns {Promise<void>}
 */
function lastFrame(port) {
  return new Promise((resolve) => {
    port.addEventListener("message", ({ data }) => data === null && resolve());
    port.postMessage("finish");
    // An audio thread that the device has stopped never answers.
    setTimeout(resolve, LAST_FRAME_WAIT_MS);
  });
}
