// The running text of a handover. Only the segments that changed are drawn again.

import { button, fill, h } from "../dom.js";
import { handoverOf, recordingOf } from "../handovers.js";
import { icon } from "../icons.js";
import { state, watch } from "../state.js";
import { endsSentence, piecesOf, slice } from "../text.js";
import { countDoubts, markOf, segmentElement } from "./marks.js";
import { notesOn } from "./notes.js";
import { Popover } from "./popover.js";

/** @import { Segment } from "../types.js" */

const PARAGRAPH_PAUSE_SECONDS = 2;
const PARAGRAPH_CHARACTERS = 400;
const AT_END_PIXELS = 80;
const HIGHLIGHT = "source"; // styled in transcript.css

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
export function transcriptPanel(id, signal) {
  const draft = h("span", { class: "draft" });
  const text = h("div", { class: "text" }, h("p", {}, draft));
  const hint = h("p", { class: "empty" });
  const scroller = h(
    "div",
    { class: "scroller", tabindex: 0, role: "group", "aria-label": "Words" },
    hint,
    text,
  );
  const popover = new Popover(
    text,
    (element) => {
      const mark = markOf(element);
      return mark ? notesOn(id, mark) : [];
    },
    signal,
  );
  const keepUp = follower(scroller, () => Boolean(recordingOf(id)) && !popover.isOpen);
  const nextDoubt = doubtButton(text, popover);

  /** @type {{segment: Segment, element: HTMLElement, doubts: number}[]} */
  const drawn = [];
  /** @param {Segment} segment */
  function draw(segment) {
    const known = drawn[segment.segment];
    if (known?.segment === segment) return;
    const element = known?.element ?? segmentElement(segment);
    if (known) popover.whileRedrawing(element, () => fill(element, ...segmentElement(segment).childNodes));
    else addSegment(element, draft, drawn.at(-1)?.segment, segment);
    drawn[segment.segment] = { segment, element, doubts: countDoubts(segment) };
  }

  watch(
    signal,
    () => [handoverOf(id).segments],
    (segments) => {
      segments.forEach(draw);
      nextDoubt.show(drawn.reduce((count, { doubts }) => count + doubts, 0));
      keepUp();
    },
  );
  watch(
    signal,
    () => [handoverOf(id).draft],
    (words) => {
      draft.textContent = words;
      keepUp();
    },
  );
  watch(
    signal,
    () => [emptyHint(id)],
    (words) => fill(hint, words),
  );
  watch(
    signal,
    () => [state.source],
    (source) => highlight(source ? piecesOf(handoverOf(id).segments, source) : [], drawn),
  );

  const top = h("div", { class: "panel-top" }, h("h2", {}, "Transcript"), nextDoubt.element);
  return h(
    "section",
    { class: "panel card transcript", "aria-label": "Transcript" },
    top,
    scroller,
    legend(),
    popover.element,
  );
}

/**
 * Finals are scraps of sentences, so they run on. A paragraph ends only where a sentence does.
 * @param {HTMLElement} element
 * @param {HTMLElement} draft always last in the last paragraph
 * @param {Segment | undefined} previous
 * @param {Segment} segment
 */
function addSegment(element, draft, previous, segment) {
  const paragraph = draft.parentElement;
  const isLong = (paragraph?.textContent?.length ?? 0) > PARAGRAPH_CHARACTERS;
  if (
    previous &&
    endsSentence(previous.text) &&
    (isLong || segment.start - previous.end > PARAGRAPH_PAUSE_SECONDS)
  ) {
    paragraph?.after(h("p", {}, draft));
  }
  draft.before(element);
}

/**
 * Gives a function that scrolls to the newest words, unless the nurse has scrolled back to read.
 * @param {HTMLElement} scroller
 * @param {() => boolean} isWanted
 */
function follower(scroller, isWanted) {
  let isAtEnd = true;
  let lastTop = 0;
  scroller.addEventListener("scroll", () => {
    const { scrollHeight, scrollTop, clientHeight } = scroller;
    const isNearEnd = scrollHeight - scrollTop - clientHeight < AT_END_PIXELS;
    if (isNearEnd || scrollTop < lastTop) isAtEnd = isNearEnd;
    lastTop = scrollTop;
  });
  const keepUp = () =>
    requestAnimationFrame(() => isAtEnd && isWanted() && scroller.scrollTo(0, scroller.scrollHeight));
  new ResizeObserver(keepUp).observe(scroller);
  return keepUp;
}

/**
 * Steps through the marks that ask for a decision.
 * @param {HTMLElement} text
 * @param {Popover} popover
 */
function doubtButton(text, popover) {
  /** @type {Element | undefined} */
  let last;
  function next() {
    const doubts = [...text.querySelectorAll(".doubt")];
    last = doubts[(doubts.findIndex((doubt) => doubt === last) + 1) % doubts.length];
    last.scrollIntoView({ block: "center" });
    if (last instanceof HTMLElement) popover.pin(last);
  }
  const element = button({ class: "warn" }, next);
  return {
    element,
    /** @param {number} count */
    show(count) {
      element.hidden = count === 0;
      fill(element, icon("warning"), `${count} to check`);
    },
  };
}

/**
 * Lights up the words behind a value of the form, and brings them into view.
 * @param {import("../text.js").Piece[]} pieces
 * @param {{element: HTMLElement}[]} drawn
 */
function highlight(pieces, drawn) {
  const ranges = pieces.map(({ segment, start, end }) => {
    const { element } = drawn[segment.segment];
    const range = new Range();
    range.setStart(...pointIn(element, slice(segment, 0, start).length));
    range.setEnd(...pointIn(element, slice(segment, 0, end).length));
    return range;
  });
  CSS.highlights?.set(HIGHLIGHT, new Highlight(...ranges));
  if (pieces.length > 0) drawn[pieces[0].segment.segment].element.scrollIntoView({ block: "center" });
}

/**
 * @param {HTMLElement} element
 * @param {number} offset in UTF-16 units of its text
 * @returns {[Node, number]}
 */
function pointIn(element, offset) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let remaining = offset;
  while (walker.nextNode()) {
    const { length } = walker.currentNode.nodeValue ?? "";
    if (remaining <= length) break;
    remaining -= length;
  }
  return [walker.currentNode, remaining];
}

/** @param {string} id */
function emptyHint(id) {
  const { segments, draft, summary } = handoverOf(id);
  const recording = recordingOf(id);
  if (segments.length > 0 || draft) return "";
  if (!recording) return summary ? "No words were heard." : "";
  if (recording.connection === "lost") return "The words will appear when the connection is back.";
  return recording.phase === "recording" ? "Listening. Your words will appear here." : "No words yet.";
}

function legend() {
  return h(
    "p",
    { class: "legend" },
    h("span", { class: "draft" }, "Not settled"),
    h("span", { class: "edit" }, "Changed"),
    h("span", { class: "concept" }, "Has a meaning"),
    h("span", { class: "doubt" }, "Check"),
  );
}
