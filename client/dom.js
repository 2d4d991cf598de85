// Builds elements. Strings only ever become text nodes, so markup in a name or a transcript stays text.

import { icon } from "./icons.js";
import { messageOf, report } from "./problem.js";

/** @import { IconName } from "./icons.js" */
/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined>} [attributes] false and undefined are left out
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...present(children));
  return element;
}

/**
 * Replaces an element's children. Focus stays with the control that has the same `data-key`.
 * @param {HTMLElement} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const focused = document.activeElement;
  const key = element.contains(focused) && focused?.getAttribute("data-key");
  element.replaceChildren(...present(children));
  if (!key) return;
  const twin = element.querySelector(`[data-key="${CSS.escape(key)}"]`) ?? element.closest("[tabindex]");
  if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
}

/**
 * A button that ignores presses while its action runs, and reports the action's failure.
 * @param {Parameters<typeof h>[1]} attributes
 * @param {() => unknown} action
 * @param {Child[]} children
 */
export function button(attributes, action, ...children) {
  const element = h("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", () => whileBusy(element, action).catch(report));
  return element;
}

/**
 * A form that shows its own failure above its last child, which should be its buttons.
 * @param {(values: Record<string, string>, element: HTMLFormElement) => unknown} onSubmit
 * @param {Child[]} children
 */
export function form(onSubmit, ...children) {
  const failure = h("div", { role: "alert" });
  const element = h("form", { class: "stack" }, ...children.slice(0, -1), failure, children.at(-1));
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    const entries = [...new FormData(element, event.submitter)].map(([name, value]) => [name, String(value)]);
    fill(failure);
    whileBusy(element, () => onSubmit(Object.fromEntries(entries), element)).catch((error) =>
      fill(failure, banner("bad", messageOf(error))),
    );
  });
  return element;
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  return h("label", { class: "field" }, h("span", {}, label), control, hint && h("small", {}, hint));
}

/**
 * @param {string} name
 * @param {[value: string, label: string][]} options
 * @param {string} [chosen]
 */
export function select(name, options, chosen) {
  const items = options.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  return h("select", { name }, ...items);
}

/**
 * @param {"good" | "warn" | "bad"} tone
 * @param {Child[]} children
 */
export function banner(tone, ...children) {
  return h(
    "div",
    { class: `banner ${tone}` },
    icon(tone === "good" ? "tick" : "warning"),
    h("div", {}, ...children),
  );
}

/**
 * @param {"good" | "warn" | "bad" | "quiet" | "figure"} tone
 * @param {IconName} name
 * @param {string} text
 */
export function chip(tone, name, text) {
  return h("span", { class: `chip ${tone}` }, icon(name), text);
}

/**
 * Asks a question in a modal dialog, which closes on any of its buttons or when `signal` aborts.
 * @param {AbortSignal} signal
 * @param {string} title
 * @param {Child[]} children
 */
export function ask(signal, title, ...children) {
  const cancel = h("button", { type: "button", autofocus: true }, "Cancel");
  const body = h("div", { class: "stack" }, ...children);
  const dialog = h("dialog", { "aria-label": title }, h("h2", {}, title), body, cancel);
  dialog.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("button")) dialog.close();
  });
  dialog.addEventListener("close", () => dialog.remove());
  signal.addEventListener("abort", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * @param {HTMLElement} element
 * @param {() => unknown} action
 */
async function whileBusy(element, action) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  try {
    await action();
  } finally {
    element.ariaBusy = null;
  }
}

/** @param {Child[]} children */
function present(children) {
  return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}
