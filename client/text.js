// Places in a handover's text. The server counts code points, where JavaScript counts UTF-16 units.

/** @import { Segment, Span } from "./types.js" */
/** @typedef {Span & {segment: Segment}} Piece the part of a span that lies in one segment, by its offsets */

/** @type {WeakMap<Segment, string[]>} */
const characterLists = new WeakMap();
/** @type {WeakMap<Segment[], number[]>} */
const startLists = new WeakMap();

/** @param {Segment} segment */
export function charactersOf(segment) {
  const characters = characterLists.get(segment) ?? [...segment.text];
  characterLists.set(segment, characters);
  return characters;
}

/**
 * @param {Segment} segment
 * @param {number} start
 * @param {number} [end]
 */
export function slice(segment, start, end) {
  return charactersOf(segment).slice(start, end).join("");
}

/**
 * @param {Span} a
 * @param {Span} b
 */
export function overlap(a, b) {
  return a.start < b.end && b.start < a.end;
}

/**
 * Finds a span of the whole text, which is the segments joined by one space.
 * @param {Segment[]} segments
 * @param {Span} span
 * @returns {Piece[]}
 */
export function piecesOf(segments, span) {
  const starts = startsOf(segments);
  const pieces = [];
  const first = starts.findLastIndex((start) => start <= span.start);
  for (let index = first; starts[index] < span.end; index++) {
    const segment = segments[index];
    const offset = starts[index];
    const { length } = charactersOf(segment);
    if (offset + length > span.start) {
      pieces.push({
        segment,
        start: Math.max(0, span.start - offset),
        end: Math.min(length, span.end - offset),
      });
    }
  }
  return pieces;
}

/** @param {Segment[]} segments */
function startsOf(segments) {
  let starts = startLists.get(segments);
  if (!starts) {
    starts = [];
    let offset = 0;
    for (const segment of segments) {
      if (!segment) break; // a revision can arrive before the segments ahead of it
      starts.push(offset);
      offset += charactersOf(segment).length + 1;
    }
    startLists.set(segments, starts);
  }
  return starts;
}

/**
 * @param {Segment[]} segments
 * @param {Span} span
 */
export function textOf(segments, span) {
  return piecesOf(segments, span)
    .map(({ segment, start, end }) => slice(segment, start, end))
    .join(" ");
}

/**
 * When a piece of corrected text was said, in seconds.
 * @param {Piece} piece
 */
export function secondsOf({ segment, start, end }) {
  const heard = { start: heardAt(segment, start).start, end: heardAt(segment, Math.max(start, end - 1)).end };
  const words = segment.words.filter(({ offset, text }) =>
    overlap(heard, { start: offset, end: offset + [...text].length }),
  );
  return { start: words.at(0)?.start ?? segment.start, end: words.at(-1)?.end ?? segment.end };
}

/**
 * The part of the recogniser's text from which one character of the corrected text came.
 * @param {Segment} segment
 * @param {number} offset
 * @returns {Span}
 */
function heardAt(segment, offset) {
  const edit = segment.edits.findLast(({ start }) => start <= offset);
  if (!edit) return { start: offset, end: offset + 1 };
  const heardEnd = edit.heard_start + [...edit.heard].length;
  if (offset < edit.end) return { start: edit.heard_start, end: heardEnd };
  const start = heardEnd + offset - edit.end;
  return { start, end: start + 1 };
}

/** @param {string} text */
export function endsSentence(text) {
  return /[.?!。？！]$/.test(text);
}
