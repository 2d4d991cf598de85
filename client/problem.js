import { update } from "./state.js";

/** Something that went wrong, with a message fit to show to a nurse. */
export class Problem extends Error {
  /**
   * @param {string} message
   * @param {{code?: string, ward?: string}} [details] from the server's refusal
   */
  constructor(message, { code = "", ward = "" } = {}) {
    super(message);
    this.code = code;
    this.ward = ward;
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Problem ? error.message : `Something went wrong in the browser: ${error}`;
}

/**
 * Shows an error at the top of the page.
 * @param {unknown} error
 */
export function report(error) {
  update({ notice: messageOf(error) });
}
