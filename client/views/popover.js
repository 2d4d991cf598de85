// The card beside a mark. Hover or focus shows it; a tap or Enter keeps it open and moves focus into it.

import { fill, h } from "../dom.js";

const HOVER_MS = 250;
const GAP_PIXELS = 8;

export class Popover {
  element = h("div", {
    class: "popover",
    role: "dialog",
    "aria-label": "About these words",
    tabindex: -1,
    hidden: true,
  });
  /** @type {HTMLElement | null} */
  #anchor = null;
  #pinned = false;
  #hoverTimer = 0;
  #contentFor;

  /**
   * @param {HTMLElement} area holds the marks
   * @param {(mark: HTMLElement) => import("../dom.js").Child[]} contentFor
   * @param {AbortSignal} signal
   */
  constructor(area, contentFor, signal) {
    this.#contentFor = contentFor;
    area.addEventListener("click", ({ target }) => this.pin(markAt(target)));
    area.addEventListener("focusin", ({ target }) => this.#show(markAt(target)));
    area.addEventListener("keydown", (event) => {
      if (!markAt(event.target) || !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      this.pin(markAt(event.target));
    });
    this.element.addEventListener("pointerdown", () => (this.#pinned = true));
    this.element.addEventListener("keydown", (event) => this.#onTab(event));

    addEventListener("pointermove", (event) => this.#onHover(event), { signal });
    addEventListener("keydown", ({ key }) => key === "Escape" && this.close(), { signal });
    for (const type of ["pointerdown", "focusin"]) {
      addEventListener(type, ({ target }) => this.#holds(target) || this.#hide(), { signal });
    }
    for (const type of ["scroll", "resize", "toggle"]) {
      addEventListener(type, () => this.#place(), { signal, capture: true, passive: true });
    }
  }

  get isOpen() {
    return this.#anchor !== null;
  }

  /** @param {HTMLElement | null} mark */
  pin(mark) {
    if (!mark) return;
    this.#show(mark);
    this.#pinned = true;
    this.element.focus({ preventScroll: true });
  }

  /** Hands focus back to the mark, if the card had it. */
  close() {
    if (this.element.contains(document.activeElement)) this.#anchor?.focus({ preventScroll: true });
    this.#hide();
  }

  /**
   * Redraws an element, and closes the card if its mark was in it.
   * @param {HTMLElement} element
   * @param {() => void} redraw
   */
  whileRedrawing(element, redraw) {
    const isAffected = element.contains(this.#anchor);
    if (isAffected) this.close();
    redraw();
    if (isAffected) this.#hide();
  }

  /** @param {HTMLElement | null} mark */
  #show(mark) {
    if (!mark || mark === this.#anchor) return;
    this.#hide();
    this.#anchor = mark;
    mark.ariaExpanded = "true";
    fill(this.element, ...this.#contentFor(mark));
    this.element.hidden = false;
    this.#place();
  }

  #hide() {
    clearTimeout(this.#hoverTimer);
    if (this.#anchor) this.#anchor.ariaExpanded = null;
    this.#anchor = null;
    this.#pinned = false;
    this.element.hidden = true;
  }

  /** @param {PointerEvent} event */
  #onHover({ pointerType, target }) {
    clearTimeout(this.#hoverTimer);
    if (pointerType !== "mouse" || this.#holds(target)) return;
    this.#hoverTimer = setTimeout(() => {
      if (this.#pinned) return;
      const mark = markAt(target);
      if (mark?.isConnected) this.#show(mark);
      else if (this.#anchor !== document.activeElement) this.#hide();
    }, HOVER_MS);
  }

  /**
   * Tabbing out of either end of the card goes back to its mark.
   * @param {KeyboardEvent} event
   */
  #onTab(event) {
    const ends = event.shiftKey
      ? [this.element, this.element.querySelector("button, summary")]
      : [this.element.lastElementChild];
    if (event.key !== "Tab" || !ends.includes(document.activeElement)) return;
    event.preventDefault();
    this.close();
  }

  /** @param {EventTarget | null} target */
  #holds(target) {
    return (
      target instanceof Node && (this.element.contains(target) || Boolean(this.#anchor?.contains(target)))
    );
  }

  /** Below the mark if it fits there, and otherwise on the side with more room. */
  #place() {
    if (!this.#anchor) return;
    const mark = this.#anchor.getBoundingClientRect();
    const roomBelow = innerHeight - mark.bottom - 2 * GAP_PIXELS;
    const roomAbove = mark.top - 2 * GAP_PIXELS;
    const goesBelow = this.element.scrollHeight < roomBelow || roomBelow > roomAbove;
    const furthestLeft = innerWidth - this.element.offsetWidth - GAP_PIXELS;
    Object.assign(this.element.style, {
      left: `${Math.max(GAP_PIXELS, Math.min(mark.left, furthestLeft))}px`,
      top: goesBelow ? `${mark.bottom + GAP_PIXELS}px` : "auto",
      bottom: goesBelow ? "auto" : `${innerHeight - mark.top + GAP_PIXELS}px`,
      maxHeight: `${goesBelow ? roomBelow : roomAbove}px`,
    });
  }
}

/**
 * @param {EventTarget | null} target
 * @returns {HTMLElement | null}
 */
function markAt(target) {
  return target instanceof Element ? target.closest(".mark") : null;
}
