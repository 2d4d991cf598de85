// Line icons on a 24 by 24 grid. They only ever stand beside words.

const SVG = "http://www.w3.org/2000/svg";

const PATHS = {
  back: "M14.5 5.5 8 12l6.5 6.5",
  book: "M12 6.5C10 5 7 4.5 3.5 5v13c3.5-.5 6.5 0 8.5 1.5 2-1.5 5-2 8.5-1.5V5C17 4.5 14 5 12 6.5v13",
  close: "M6.5 6.5l11 11m0-11-11 11",
  leave: "M10 4.5H5v15h5M10 12h10m-4-4 4 4-4 4",
  lock: "M5.5 11h13v9h-13zM8.5 11V7.5a3.5 3.5 0 0 1 7 0V11",
  microphone: "M9 6a3 3 0 0 1 6 0v5.5a3 3 0 0 1-6 0zM5.5 11.5a6.5 6.5 0 0 0 13 0M12 18v3.5",
  moon: "M10 4a8.2 8.2 0 1 0 10 10A7.5 7.5 0 0 1 10 4z",
  open: "M5 12a7 7 0 1 0 14 0 7 7 0 1 0-14 0",
  pause: "M8.5 5.5v13m7-13v13",
  pencil: "M4.5 19.5l1-4.5 10.5-10.5 3.5 3.5L9 18.5z",
  play: "M8 5.5v13l10.5-6.5z",
  pulse: "M3 12.5h4l2.5-7 4.5 13 2.5-6H21",
  stop: "M6.5 6.5h11v11h-11z",
  tick: "M5 12.5l4.5 4.5L19 7.5",
  undo: "M8.5 5 4.5 9l4 4M4.5 9H14a5 5 0 0 1 0 10h-4",
  warning: "M12 3.5l9.5 16.5h-19zM12 10v4.2m0 2.8v.1",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", PATHS[name]);
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.append(path);
  return svg;
}
