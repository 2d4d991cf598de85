import { button, fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { pauseRecordings } from "../recording/recordings.js";
import { isUnlocked, lock, may, signOut } from "../session.js";
import { prefer, state, watch } from "../state.js";

/** @param {AbortSignal} signal */
export function header(signal) {
  const logo = h("img", { src: "/client/icon.svg", alt: "", width: 32, height: 32 });
  const tools = h("nav", { "aria-label": "Account and settings" });
  watch(
    signal,
    () => [isUnlocked(), state.session?.user?.name, state.theme],
    (unlocked, name, theme) => {
      if (theme) document.documentElement.dataset.theme = theme;
      const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
      fill(
        tools,
        unlocked && h("span", { class: "who" }, name),
        unlocked && may("words") && h("a", { class: "button tool", href: "#/words" }, icon("book"), "Words"),
        button(
          { class: "tool", "aria-pressed": String(isDark), "data-key": "theme" },
          () => prefer("theme", isDark ? "light" : "dark"),
          icon("moon"),
          "Night",
        ),
        unlocked && button({ class: "tool" }, lock, icon("lock"), "Lock"),
        unlocked && button({ class: "tool" }, leave, icon("leave"), "Sign out"),
      );
    },
  );
  return h("header", { class: "top" }, h("a", { class: "brand", href: "#/" }, logo, "Bedside"), tools);
}

export function backLink() {
  return h("a", { class: "button plain", href: "#/", "aria-label": "All handovers" }, icon("back"));
}

/** Signs out. What is not yet sent waits on this device for the same person's next sign-in. */
export async function leave() {
  await pauseRecordings();
  try {
    await signOut();
  } catch (error) {
    lock();
    throw error;
  }
  location.hash = "#/";
}
