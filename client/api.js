import { Problem } from "./problem.js";
import { state, update } from "./state.js";

const USUAL_WAIT_MS = 30_000;
const UNREACHABLE = "The ward's computer cannot be reached. Check the Wi-Fi, then try again.";

/**
 * Asks the server, and throws a `Problem` if it refuses or cannot be reached.
 * @param {"GET" | "POST" | "PUT"} method
 * @param {string} path
 * @param {object} [body] a file goes as it is, and anything else as JSON
 * @param {number} [waitMs]
 * @returns {Promise<any>}
 */
export async function request(method, path, body, waitMs = USUAL_WAIT_MS) {
  const isFile = body instanceof Blob;
  const response = await fetch(path, {
    method,
    headers: body ? { "Content-Type": isFile ? "application/octet-stream" : "application/json" } : {},
    body: isFile ? body : JSON.stringify(body),
    cache: "no-store",
    signal: AbortSignal.timeout(waitMs),
  }).catch(() => null);
  // A proxy or a Wi-Fi sign-in page answers in HTML.
  const answer = response?.status === 204 ? {} : await response?.json().catch(() => null);
  update({ reachable: Boolean(answer) });
  if (!answer) throw new Problem(UNREACHABLE, { code: "unreachable" });
  if (response?.ok) return answer;

  const { session } = state;
  if (session && answer.code === "locked") update({ session: { ...session, locked: true } });
  if (session && answer.code === "unauthorized") update({ session: { ...session, user: null } });
  throw new Problem(answer.message, answer);
}
