// Wards: choosing among one's own, and emergency access to another.

import { request } from "../api.js";
import { banner, field, fill, form, h, select } from "../dom.js";
import { dayAndTime } from "../format.js";
import { refreshSession } from "../session.js";
import { state } from "../state.js";

/** A field named `ward`, for somebody who works on more than one. */
export function wardField() {
  const wards = state.session?.user?.wards ?? [];
  return (
    wards.length > 1 &&
    field(
      "Ward",
      select(
        "ward",
        wards.map((ward) => [ward, ward]),
      ),
    )
  );
}

/**
 * Asks to read another ward's handovers, for a reason that the audit trail keeps.
 * @param {string} ward empty if the nurse has to name it
 * @param {() => unknown} [onGranted]
 */
export function emergencyForm(ward, onGranted) {
  const outcome = h("div", { role: "status" });
  /** @param {Record<string, string>} values */
  async function submit(values) {
    const granted = await request("POST", "/v1/emergency-access", values);
    fill(outcome, banner("good", `You may read ${granted.ward} until ${dayAndTime(granted.until)}.`));
    await refreshSession();
    await onGranted?.();
  }
  return form(
    submit,
    h(
      "p",
      { class: "muted" },
      "Use this only when a patient's care needs it. Your name and reason are recorded.",
    ),
    field("Ward to open", h("input", { name: "ward", value: ward, required: true, autocomplete: "off" })),
    field("Reason", h("input", { name: "reason", required: true, autocomplete: "off" })),
    outcome,
    h("button", { class: "danger" }, "Open the ward"),
  );
}
