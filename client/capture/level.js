// How loud the sound is, and whether the microphone seems dead or overloaded.

const FULL_SCALE = 32767;
const METER_FLOOR_DECIBELS = -60;
const SILENT_PEAK = 8; // below the hiss of a working microphone in a quiet room
const SILENT_SECONDS = 4;
const CLIPPED_SHARE = 0.02;
const CLIPPED_WARNING_SECONDS = 3;

const SILENT = "The microphone is giving no sound. Check that it is not muted or covered.";
const CLIPPED = "The sound is too loud to be clear. Hold the microphone further away.";

export class LevelWatch {
  #silentSeconds = 0;
  #secondsSinceClipping = Infinity;

  /**
   * @param {Int16Array} samples
   * @param {number} sampleRate
   * @returns {{level: number, warning: string | null}} the level runs from 0 to 1
   */
  hear(samples, sampleRate) {
    let peak = 0;
    let clipped = 0;
    for (const sample of samples) {
      peak = Math.max(peak, Math.abs(sample));
      if (Math.abs(sample) >= FULL_SCALE) clipped++;
    }
    const seconds = samples.length / sampleRate;
    this.#silentSeconds = peak < SILENT_PEAK ? this.#silentSeconds + seconds : 0;
    this.#secondsSinceClipping =
      clipped > samples.length * CLIPPED_SHARE ? 0 : this.#secondsSinceClipping + seconds;

    const decibels = 20 * Math.log10(peak / FULL_SCALE);
    return { level: Math.max(0, 1 - decibels / METER_FLOOR_DECIBELS), warning: this.#warning() };
  }

  #warning() {
    if (this.#silentSeconds >= SILENT_SECONDS) return SILENT;
    return this.#secondsSinceClipping < CLIPPED_WARNING_SECONDS ? CLIPPED : null;
  }
}
