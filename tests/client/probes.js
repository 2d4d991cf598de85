// Runs before the page's own scripts, and notes what the page does without changing it.

window.probes = {
  tracks: [],
  contexts: [],
  wakeLocks: [],
  captured: () => JSON.parse(sessionStorage.captured ?? '{"samples": 0, "seconds": 0, "low": 1, "high": 0}'),
  seconds: () => probes.captured().seconds,
};

function noteResults(owner, method, list) {
  const original = owner[method].bind(owner);
  owner[method] = async (...parameters) => {
    const result = await original(...parameters);
    list.push(...(result.getTracks?.() ?? [result]));
    return result;
  };
}

if (isSecureContext && navigator.mediaDevices) {
  noteResults(navigator.mediaDevices, "getUserMedia", probes.tracks);
  noteResults(navigator.wakeLock, "request", probes.wakeLocks);

  // A running count and Adler-32 of every sample that leaves the audio thread. It outlives a reload.
  window.AudioWorkletNode = class extends AudioWorkletNode {
    constructor(context, ...rest) {
      super(context, ...rest);
      probes.contexts.push(context);
      this.port.addEventListener("message", ({ data }) => {
        if (!data) return;
        let { samples, seconds, low, high } = probes.captured();
        for (const byte of new Uint8Array(data.buffer)) {
          low = (low + byte) % 65521;
          high = (high + low) % 65521;
        }
        samples += data.length;
        seconds += data.length / context.sampleRate;
        sessionStorage.captured = JSON.stringify({ samples, seconds, low, high });
      });
    }
  };
}
