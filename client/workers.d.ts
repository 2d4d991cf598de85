// The few worker globals that we use. TypeScript's DOM library, which checks the rest, lacks them.

declare const sampleRate: number;
declare function registerProcessor(name: string, processor: typeof AudioWorkletProcessor): void;
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}

interface WindowEventMap {
  fetch: Event & {
    request: Request;
    clientId: string;
    resultingClientId: string;
    respondWith(response: Promise<Response>): void;
  };
}
