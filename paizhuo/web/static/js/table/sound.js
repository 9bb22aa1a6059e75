// Sound effects from the Web Audio API, and spoken calls from speech synthesis.

import { loadSetting } from "../storage.js";

// Each note is [delay in seconds, duration in seconds, start frequency in Hz, end frequency in Hz].
const SOUND_NOTES = {
  cards: [[0, 0.06, 420, 140]],
  turn: [
    [0.1, 0.14, 659, 659],
    [0.2, 0.25, 880, 880],
  ],
  bomb: [
    [0, 0.5, 190, 36],
    [0.04, 0.4, 120, 30],
  ],
  won: [523, 587, 659, 784, 1047].map((frequency, index) => [0.4 + index * 0.1, 0.4, frequency, frequency]),
  lost: [440, 392, 294].map((frequency, index) => [0.4 + index * 0.18, 0.4, frequency, frequency]),
};
let audioContext;

export function playSound(name) {
  if (!loadSetting("sound") || !navigator.userActivation.hasBeenActive) return;
  audioContext ??= new AudioContext();
  for (const [delay, duration, startHz, endHz] of SOUND_NOTES[name]) {
    const startTime = audioContext.currentTime + delay;
    const oscillator = new OscillatorNode(audioContext, { type: "triangle" });
    const gainNode = new GainNode(audioContext);
    oscillator.frequency.setValueAtTime(startHz, startTime).exponentialRampToValueAtTime(endHz, startTime + duration);
    gainNode.gain
      .setValueAtTime(name === "bomb" ? 0.3 : 0.08, startTime)
      .exponentialRampToValueAtTime(0.001, startTime + duration);
    oscillator.connect(gainNode).connect(audioContext.destination);
    oscillator.start(startTime);
    oscillator.stop(startTime + duration);
  }
}

/** Speak `text` in the selected language. Only a voice on this device is used, so no text leaves it. */
export function speakText(text, pitch) {
  if (!loadSetting("speech") || !navigator.userActivation.hasBeenActive) return;
  const voices = (window.speechSynthesis?.getVoices() ?? []).filter(
    (voice) => voice.localService && voice.lang.startsWith(loadSetting("language")),
  );
  const voice = voices.find(({ lang }) => /CN|US/.test(lang)) ?? voices[0];
  if (!voice) return;
  speechSynthesis.cancel(); // at a fast pace, calls would fall behind the game
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang, pitch }));
}
