// Lets the page be reloaded with no network. The page fills the cache with its own files (offline.js);
// nothing under /v1, and so nothing about a patient, passes through here.

const NETWORK_WAIT_MS = 4000;

/** Pages that opened from the cache. Their other files come from it too, so that versions never mix. */
const cachedPages = new Set();

addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  if (request.mode === "navigate" && pathname === "/") {
    event.respondWith(openPage(request, event.resultingClientId));
  } else if (/\.(js|css|svg)$/.test(pathname)) {
    event.respondWith(openFile(request, event.clientId));
  }
});

/**
 * @param {Request} request
 * @param {string} page
 */
async function openPage(request, page) {
  const fresh = fetch(request);
  const cached = await caches.match("/");
  if (!cached) return fresh;
  // A dead Wi-Fi link does not fail a request: it leaves it hanging.
  const tooSlow = new Promise((resolve) => setTimeout(resolve, NETWORK_WAIT_MS));
  const response = await Promise.race([fresh.catch(() => null), tooSlow]);
  if (response?.ok) return response;
  cachedPages.add(page);
  return cached;
}

/**
 * @param {Request} request
 * @param {string} page
 */
async function openFile(request, page) {
  const cached = await caches.match(request);
  if (cached && cachedPages.has(page)) return cached;
  return fetch(request).catch(() => cached ?? Response.error());
}
