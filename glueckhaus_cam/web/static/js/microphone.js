// Takes from the microphone or from a file, as WAV. The browser decodes them, since it knows the forms that phones record.

const RATE = 16000;
const LISTEN_MS = 50;
const SPEECH_LEVEL = 0.01; // Root mean square.
const WORD_SECONDS = 0.09; // The click of a key is over sooner.
const END_SECONDS = 1.2; // A herald pauses for less between two sentences.
const MOST_FILE_BYTES = 50e6;

export const hasMicrophone = () => Boolean(navigator.mediaDevices?.getUserMedia);

export class Microphone {
  static async open() {
    // These filters are for calls. They would clip first words, and pump the room's noise up between phrases.
    const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
    try {
      return new Microphone(await navigator.mediaDevices.getUserMedia({ audio }));
    } catch {
      throw new Error("The microphone cannot be used. Allow it beside the browser’s address, or give a sound file.");
    }
  }

  constructor(stream) {
    this.stream = stream;
    this.context = new AudioContext();
    this.analyser = this.context.createAnalyser();
    this.context.createMediaStreamSource(stream).connect(this.analyser);
  }

  /** Resolves to a file once the words have been followed by a pause, or `finish` is called, or time is up. */
  take(mostSeconds, showLevel) {
    const recorder = (this.recorder = new MediaRecorder(this.stream));
    const began = performance.now();
    let [loudest, loudSince, spokeAt] = [0, Infinity, Infinity];
    const timer = setInterval(() => {
      const [level, now] = [this.level(), this.context.currentTime]; // This clock stalls when the sound does.
      showLevel(Math.sqrt(level));
      loudSince = level > Math.max(SPEECH_LEVEL, loudest / 8) ? Math.min(loudSince, now) : Infinity;
      if (now - loudSince >= WORD_SECONDS) [loudest, spokeAt] = [Math.max(loudest, level), now];
      if (now - spokeAt > END_SECONDS || performance.now() - began > (mostSeconds - 5) * 1000) this.finish();
    }, LISTEN_MS);
    recorder.start();
    return new Promise((resolve) => {
      recorder.ondataavailable = ({ data }) => {
        clearInterval(timer);
        showLevel(0);
        resolve(data);
      };
    });
  }

  finish() {
    if (this.recorder?.state === "recording") this.recorder.stop();
  }

  close() {
    this.finish();
    for (const track of this.stream.getTracks()) track.stop();
    this.context.close();
  }

  level() {
    const samples = new Float32Array(this.analyser.fftSize);
    this.analyser.getFloatTimeDomainData(samples);
    return Math.hypot(...samples) / Math.sqrt(samples.length);
  }
}

export async function asWav(file, mostSeconds) {
  const tooLong = new Error(`That sound is longer than ${mostSeconds} seconds. Record this phrase alone.`);
  if (file.size > MOST_FILE_BYTES) throw tooLong;
  const sound = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(await file.arrayBuffer()).catch(() => {
    throw new Error("This browser finds no sound in that. Record again, or choose an M4A, MP3, OGG or WAV file.");
  });
  if (sound.duration > mostSeconds) throw tooLong;
  const channels = Array.from({ length: sound.numberOfChannels }, (_, number) => sound.getChannelData(number));
  const mixed = channels[0].map((_, at) => channels.reduce((sum, each) => sum + each[at], 0) / channels.length);
  const size = mixed.byteLength;
  const numbers = (...values) => new Uint32Array(values);
  const format = [new Uint16Array([3, 1]), numbers(RATE, 4 * RATE), new Uint16Array([4, 32])]; // One channel of floats.
  return new Blob(["RIFF", numbers(36 + size), "WAVEfmt ", numbers(16), ...format, "data", numbers(size), mixed]);
}
