// Starts the app, and shows the screen that the session and the address call for.

import { contextFor } from "./capture/contexts.js";
import { banner, button, fill, h } from "./dom.js";
import { forgetStored } from "./handovers.js";
import { icon } from "./icons.js";
import { prepareForOffline } from "./offline.js";
import { pauseRecordings, restoreRecordings } from "./recording/recordings.js";
import { isUnlocked, keepSession, recallSession, refreshSession } from "./session.js";
import { state, update, watch } from "./state.js";
import { dock } from "./views/dock.js";
import { gateScreen } from "./views/gate.js";
import { handoverScreen } from "./views/handover.js";
import { header } from "./views/header.js";
import { homeScreen } from "./views/home.js";
import { wordsScreen } from "./views/words.js";

const RECONNECT_MS = 3000;

const forever = new AbortController().signal;
const main = h("main");
let screen = new AbortController();

/** @param {AbortSignal} signal */
function currentScreen(signal) {
  if (!isUnlocked()) return gateScreen();
  const [, name, id] = state.route.split("/");
  if (name === "handover" && id) return handoverScreen(id, signal);
  return name === "words" ? wordsScreen() : homeScreen(signal);
}

function showScreen() {
  screen.abort();
  screen = new AbortController();
  forgetStored();
  update({ panel: "transcript", patientId: null, source: null });
  fill(main, currentScreen(screen.signal));
  main.scrollTop = 0;
  const first = main.querySelector("[autofocus]") ?? main.querySelector("h1");
  if (first instanceof HTMLElement) first.focus({ preventScroll: true });
}

function notices() {
  const element = h("div", { class: "notice", role: "alert" });
  const dismiss = button(
    { class: "plain", "aria-label": "Dismiss" },
    () => update({ notice: null }),
    icon("close"),
  );
  watch(
    forever,
    () => [state.notice],
    (notice) => fill(element, notice && banner("bad", h("p", {}, notice), dismiss)),
  );
  return element;
}

/** @param {BeforeUnloadEvent} event */
function warnIfSoundWouldBeLost(event) {
  const atRisk = Object.values(state.recordings).some(
    ({ phase, storageFailed, ticket }) =>
      phase === "recording" || (storageFailed && ticket.saved < ticket.captured),
  );
  if (atRisk) event.preventDefault();
}

await refreshSession().catch(recallSession);
keepSession(forever);
addEventListener("hashchange", () => update({ route: location.hash, notice: null }));
addEventListener("beforeunload", warnIfSoundWouldBeLost);
setInterval(() => state.reachable || refreshSession().catch(() => {}), RECONNECT_MS);

// Without IndexedDB there is nothing to restore, and each new recording says that it cannot be stored.
await restoreRecordings().catch(() => {});
document.body.append(header(forever), notices(), dock(forever), main);

watch(
  forever,
  () => [state.session?.user?.name],
  (name) => name && pauseRecordings((ticket) => ticket.user !== name),
);
watch(
  forever,
  () => [state.route, state.session?.user?.name, state.session?.locked, state.session?.needs_setup],
  showScreen,
);

// If this fails, pressing Record tries again and says why.
contextFor(null).catch(() => {});
// A page that cannot be kept still works online, and a recording still outlives a reload.
prepareForOffline().catch(() => {});
