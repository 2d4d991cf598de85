// Lays a patient's values out in the sections of a view. Whatever the view has no place for comes last,
// so that no layout can hide a value.

import { h } from "../dom.js";
import { handoverOf } from "../handovers.js";
import { overlap, textOf } from "../text.js";
import { itemButton, LISTS, scoreCard, wordsButton } from "./form-values.js";

/** @import { FormField, FormSection, Item, ListName, Patient, Span } from "../types.js" */

/**
 * @param {string} id
 * @param {Patient} patient
 * @param {FormSection[]} sections
 */
export function sectionsOf(id, patient, sections) {
  const placed = new Set(sections.flatMap(({ fields }) => fields.flatMap(({ facts }) => facts)));
  const unplaced = Object.entries({ scores: "Scores", ...LISTS }).filter(([fact]) => !placed.has(fact));
  const fields = unplaced.map(([fact, title]) => ({ title, facts: [fact], headings: [] }));
  const rest = rowsOf(id, patient, fields);
  return [
    ...sections.map((each) => section(each.title, each.prompt, rowsOf(id, patient, each.fields))),
    rest.length > 0 && section("Also heard", null, rest),
  ];
}

/**
 * @param {string} title
 * @param {string | null} prompt
 * @param {HTMLElement[]} rows
 */
function section(title, prompt, rows) {
  const body =
    rows.length > 0 ? h("dl", {}, ...rows) : !prompt && h("p", { class: "muted" }, "Nothing heard.");
  return h(
    "div",
    { class: "section" },
    h("h3", {}, title),
    prompt && h("p", { class: "muted" }, prompt),
    body,
  );
}

/**
 * @param {string} id
 * @param {Patient} patient
 * @param {FormField[]} fields
 */
function rowsOf(id, patient, fields) {
  return fields.flatMap((field) => {
    const values = [
      ...field.facts.flatMap((fact) => valuesOf(id, patient, fact)),
      ...wordsUnder(id, patient, field).map(({ span, text }) => wordsButton(id, span, text)),
    ];
    return values.length > 0 ? [h("div", {}, h("dt", {}, field.title), h("dd", {}, ...values))] : [];
  });
}

/**
 * @param {string} id
 * @param {Patient} patient
 * @param {string} fact
 * @returns {HTMLElement[]}
 */
function valuesOf(id, patient, fact) {
  if (fact === "scores") {
    if (patient.observations.length === 0) return [];
    return [
      h("div", { class: "scores" }, ...patient.score_details.map((score) => scoreCard(id, patient, score))),
    ];
  }
  if (fact === "allergies" && patient.allergy_status !== "listed") {
    const isKnown = patient.allergy_status === "none known";
    return [
      h("span", { class: isKnown ? "stated" : "stated muted" }, isKnown ? "None known" : "Not mentioned"),
    ];
  }
  return withPressuresPaired(itemsOf(patient, fact)).map((item) => itemButton(id, item));
}

/**
 * Shows a blood pressure as nurses write it, 128/76, unless one half needs confirming by itself.
 * @param {Item[]} items
 */
function withPressuresPaired(items) {
  /** @type {Item[]} */
  const shown = [];
  for (const item of items) {
    const upper = shown.at(-1);
    const isPair =
      upper?.kind === "systolic_bp" && item.kind === "diastolic_bp" && upper.start === item.start;
    if (isPair && upper.flags.length + item.flags.length === 0) {
      const afterNumber = upper.display.replace(/^\D*[\d.]+/, "");
      shown[shown.length - 1] = {
        ...upper,
        display: `Blood pressure ${upper.value}/${item.value}${afterNumber}`,
      };
    } else {
      shown.push(item);
    }
  }
  return shown;
}

/**
 * @param {Patient} patient
 * @param {string} fact
 */
function itemsOf(patient, fact) {
  return fact in LISTS ? patient[/** @type {ListName} */ (fact)] : [];
}

/**
 * The words tagged with a field's headings, but for repeats and for those already read into a value.
 * @param {string} id
 * @param {Patient} patient
 * @param {FormField} field
 */
function wordsUnder(id, patient, field) {
  const { segments } = handoverOf(id);
  // The tagged words of "no chest pain" or "query PE" may be the bare condition, which would read as present.
  const doubted = patient.findings.filter(({ status }) => status === "absent" || status === "possible");
  const read = [...field.facts.flatMap((fact) => itemsOf(patient, fact)), ...patient.not_charted, ...doubted];
  /** @type {Span[]} */
  const spans = [];
  for (const { start, end, label } of patient.spans) {
    if (!field.headings.includes(label) || read.some((item) => overlap(item, { start, end }))) continue;
    const last = spans.at(-1);
    if (last && start - last.end <= 1) last.end = end;
    else spans.push({ start, end });
    // Every "he" and "her" is tagged as the gender.
    if (label.endsWith("_Gender")) break;
  }
  const words = spans.map((span) => ({ span, text: textOf(segments, span) }));
  return [...new Map(words.map((each) => [each.text.toLowerCase(), each])).values()];
}
