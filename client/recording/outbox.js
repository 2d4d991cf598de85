// Audio that the server has not yet acknowledged, kept in IndexedDB so that it outlives the page.

/** @import { Ticket } from "../types.js" */

/**
 * @typedef {object} Frame
 * @property {string} key its recording's
 * @property {number} end the count of samples up to and including this frame
 * @property {Int16Array} samples
 */

const STORES = ["tickets", "frames"];
const FRAMES_PER_READ = 25;

/** @type {Promise<IDBDatabase> | undefined} */
let opening;

function database() {
  if (!opening) {
    const request = indexedDB.open("bedside", 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("tickets", { keyPath: "key" });
      request.result.createObjectStore("frames", { keyPath: ["key", "end"] });
    };
    opening = resultOf(request);
    // Safari closes the connection of a page that has been in the background.
    const reopenNextTime = () => (opening = undefined);
    opening.then((connection) => (connection.onclose = reopenNextTime), reopenNextTime);
  }
  return opening;
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * @param {(tickets: IDBObjectStore, frames: IDBObjectStore) => void} change
 * @returns {Promise<void>}
 */
async function write(change) {
  const transaction = (await database()).transaction(STORES, "readwrite");
  change(transaction.objectStore("tickets"), transaction.objectStore("frames"));
  // Committed by hand, it finishes even if the page is closed this instant.
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error);
  });
}

/**
 * @param {string} store
 * @param {IDBKeyRange} [range]
 * @param {number} [count]
 */
async function readAll(store, range, count) {
  return resultOf((await database()).transaction(store).objectStore(store).getAll(range, count));
}

/**
 * Every recording begun on this device that the server has not yet finished.
 * @returns {Promise<Ticket[]>}
 */
export function storedTickets() {
  return readAll("tickets");
}

/** One recording's ticket and unacknowledged audio. What the device fails to store is held in memory. */
export class Outbox {
  /** @type {Set<Frame>} */
  #unstored = new Set();
  #onChange;
  storageFailed = false;

  /**
   * @param {Ticket} ticket
   * @param {() => void} onChange
   */
  constructor(ticket, onChange) {
    this.ticket = ticket;
    this.#onChange = onChange;
  }

  /** @param {Partial<Ticket>} changes */
  amend(changes) {
    this.#save(changes, () => {});
  }

  /** @param {Int16Array} samples */
  async append(samples) {
    const frame = { key: this.ticket.key, end: this.ticket.captured + samples.length, samples };
    this.#unstored.add(frame);
    if (await this.#save({ captured: frame.end }, (frames) => frames.put(frame)))
      this.#unstored.delete(frame);
  }

  /**
   * Drops this device's copy of the first `saved` samples.
   * @param {number} saved
   */
  acknowledge(saved) {
    if (saved === this.ticket.saved) return;
    for (const frame of this.#unstored) {
      if (frame.end <= saved) this.#unstored.delete(frame);
    }
    const captured = Math.max(saved, this.ticket.captured);
    this.#save({ saved, captured }, (frames) => frames.delete(this.#range(0, saved)));
  }

  /**
   * Up to `limit` samples from `first` on. Any that the device no longer has come back as silence,
   * so that the audio after them can still be sent.
   * @param {number} first
   * @param {number} limit
   */
  async read(first, limit) {
    const inMemory = [...this.#unstored];
    let end = Math.min(first + limit, this.ticket.captured);
    /** @type {Frame[]} */
    const stored = await readAll("frames", this.#range(first, Infinity), FRAMES_PER_READ).catch((error) => {
      if (inMemory.some((frame) => frame.end - frame.samples.length <= first)) return [];
      throw error;
    });
    if (stored.length === FRAMES_PER_READ) end = Math.min(end, stored[FRAMES_PER_READ - 1].end);

    const samples = new Int16Array(end - first);
    for (const frame of [...stored, ...inMemory]) {
      const start = frame.end - frame.samples.length;
      if (start >= end || frame.end <= first) continue;
      samples.set(
        frame.samples.subarray(Math.max(0, first - start), end - start),
        Math.max(0, start - first),
      );
    }
    return samples;
  }

  /** Leaves nothing of the recording on this device. */
  async remove() {
    await write((tickets, frames) => {
      tickets.delete(this.ticket.key);
      frames.delete(this.#range(0, Infinity));
    }).catch(() => (this.storageFailed = true));
  }

  /**
   * @param {Partial<Ticket>} changes
   * @param {(frames: IDBObjectStore) => void} changeFrames
   * @returns {Promise<boolean>} whether the device stored it
   */
  async #save(changes, changeFrames) {
    const ticket = { ...this.ticket, ...changes };
    this.ticket = ticket;
    this.#onChange();
    try {
      await write((tickets, frames) => {
        tickets.put(ticket);
        changeFrames(frames);
      });
      return true;
    } catch {
      this.storageFailed = true;
      this.#onChange();
      return false;
    }
  }

  /**
   * @param {number} after
   * @param {number} upTo
   */
  #range(after, upTo) {
    return IDBKeyRange.bound([this.ticket.key, after + 1], [this.ticket.key, Math.max(upTo, after + 1)]);
  }
}
