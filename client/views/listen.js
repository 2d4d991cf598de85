// Plays a handover, or just the words behind one value.

import { fill, h } from "../dom.js";
import { handoverOf, pathOf, recordingOf } from "../handovers.js";
import { Problem } from "../problem.js";
import { isMicrophoneOn } from "../recording/recordings.js";
import { watch } from "../state.js";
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
 * The whole recording, for a handover that is not being recorded here.
 * @param {string} id
 * @param {AbortSignal} signal
 */
export function player(id, signal) {
  const element = h("div", { class: "player" });
  watch(
    signal,
    () => [recordingOf(id) || isMicrophoneOn() ? 0 : handoverOf(id).summary?.samples],
    (samples) => {
      if (!samples) return fill(element);
      // Nothing is fetched until play is pressed, so the audit trail says "heard" only when it was.
      const attributes = {
        controls: true,
        preload: "none",
        controlslist: "nodownload",
        "aria-label": "Recording",
      };
      const audio = h("audio", { src: `${pathOf(id)}/audio`, ...attributes });
      audio.addEventListener("play", () => clip.pause());
      fill(element, audio);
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
