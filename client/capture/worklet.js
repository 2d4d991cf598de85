// Runs on the audio thread, and turns its input into short frames of 16-bit samples.

const FRAME_SECONDS = 0.04;
const FULL_SCALE = 32767;

class Framer extends AudioWorkletProcessor {
  #frame = new Int16Array(Math.round(sampleRate * FRAME_SECONDS));
  #filled = 0;
  #open = true;

  constructor() {
    super();
    // The page's only message asks for the last, unfinished frame. A null tells it that nothing follows.
    this.port.onmessage = () => {
      this.#open = false;
      if (this.#filled > 0) this.#post();
      this.port.postMessage(null);
    };
  }

  /** @param {Float32Array[][]} inputs */
  process(inputs) {
    if (!this.#open) return false;
    for (const sample of inputs[0][0] ?? []) {
      this.#frame[this.#filled++] = Math.round(Math.max(-1, Math.min(1, sample)) * FULL_SCALE);
      if (this.#filled === this.#frame.length) this.#post();
    }
    return true;
  }

  #post() {
    const samples = this.#frame.slice(0, this.#filled);
    this.port.postMessage(samples, [samples.buffer]);
    this.#filled = 0;
  }
}

registerProcessor("framer", Framer);
