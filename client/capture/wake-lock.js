import { update } from "../state.js";

/**
 * Keeps the screen on until `signal` aborts: most phones cut the microphone when it goes off.
 * @param {AbortSignal} signal
 */
export function keepScreenOn(signal) {
  async function request() {
    if (document.hidden) return;
    try {
      const lock = await navigator.wakeLock.request("screen");
      if (signal.aborted) await lock.release();
      else signal.addEventListener("abort", () => lock.release());
      update({ screenMaySleep: false });
    } catch {
      update({ screenMaySleep: true });
    }
  }
  // The browser drops the lock whenever the page is hidden.
  document.addEventListener("visibilitychange", request, { signal });
  request();
}
