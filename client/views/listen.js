// Plays a handover, or just the words behind one value.

import { button, fill, h } from "../dom.js";
import { handoverOf, pathOf, recordingOf } from "../handovers.js";
import { icon } from "../icons.js";
import { Problem } from "../problem.js";
import { isMicrophoneOn } from "../recording/recordings.js";
import { state, watch } from "../state.js";
import { secondsOf } from "../text.js";

/** @import { Piece } from "../text.js" */

// Word times are estimates, and a clipped number cannot be checked.
const MARGIN_SECONDS = 0.4;

const clip = new Audio();

/**
 * @param {string} id
 * @param {Piece[]} pieces
 */
export async function playWords(id, pieces) {
  if (isMicrophoneOn())
    throw new Problem("Pause the recording to listen, or the microphone would hear it again.");
  const start = Math.max(0, secondsOf(pieces[0]).start - MARGIN_SECONDS);
  const end = secondsOf(pieces[pieces.length - 1]).end + MARGIN_SECONDS;
  document.querySelector("audio")?.pause();
  clip.src = `${pathOf(id)}/audio?start=${start.toFixed(2)}&end=${end.toFixed(2)}`;
  await clip.play().catch((error) => {
    if (error.name !== "AbortError")
      throw new Problem("The sound could not be played. Check the connection.");
  });
}

/**
 * The whole recording: not while the microphone would hear it, nor beside the patient view, since it may
 * hold other patients.
 * @param {string} id
 * @param {AbortSignal} signal
 */
export function player(id, signal) {
  const element = h("div", { class: "player" });
  watch(
    signal,
    () => [
      recordingOf(id) || isMicrophoneOn() || state.panel === "plain" ? 0 : handoverOf(id).summary?.samples,
    ],
    (samples) => {
      if (!samples) return fill(element);
      // Nothing is fetched before this is pressed, so the audit trail says "heard" only when it was.
      const play = () => fill(element, wholeRecording(id));
      fill(element, button({ "data-key": "play" }, play, icon("play"), "Play the recording"));
    },
  );
  watch(
    signal,
    () => [isMicrophoneOn()],
    () => clip.pause(),
  );
  signal.addEventListener("abort", () => clip.pause());
  return element;
}

/** @param {string} id */
function wholeRecording(id) {
  const attributes = { controls: true, autoplay: true, controlslist: "nodownload", "data-key": "play" };
  const audio = h("audio", { src: `${pathOf(id)}/audio`, "aria-label": "The recording", ...attributes });
  audio.addEventListener("play", () => clip.pause());
  return audio;
}
