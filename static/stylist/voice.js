// Speech for the stylist's drawer, loaded when it first opens. What is heard only ever becomes the
// text of a message, so speech cannot answer a confirmation.
const form = document.querySelector("#stylist form");
const input = form.elements.message;
const status = form.querySelector("[role=status]");
const [stop, listen, mute, auto] = ["stop", "listen", "mute", "auto"].map((name) =>
  form.querySelector(`[data-voice=${name}]`),
);
const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;
const speech = window.speechSynthesis;
const words = form.dataset;
const PROBLEMS = {
  "not-allowed": words.denied,
  "service-not-allowed": words.denied,
  "audio-capture": words.noMicrophone,
  "no-speech": words.noSpeech,
};
// The page's language, in the shopper's own accent if her browser names one, such as de-CH.
const { lang } = document.documentElement;
const language = navigator.languages.find((tag) => tag.startsWith(`${lang}-`)) ?? lang;

const speaking = new Set();
let hearing = null;
let hushed = false; // the rest of a reply that was stopped stays silent too
let aloud = chosen("aloud");

function chosen(name, value) {
  try {
    if (value !== undefined) localStorage.setItem(`stylist-${name}`, value);
    return localStorage.getItem(`stylist-${name}`) === "true";
  } catch {
    return Boolean(value); // storage is blocked, so the choice lasts for this page
  }
}

function show(problem = "") {
  status.textContent = hearing ? words.listening : speaking.size ? words.speaking : problem;
  status.classList.toggle("live", Boolean(hearing || speaking.size));
  if (!speaking.size && document.activeElement === stop) input.focus();
  stop.hidden = !speaking.size;
  listen.ariaPressed = Boolean(hearing);
  mute.textContent = aloud ? words.mute : words.unmute;
}

/** Stop speaking and listening. Tells whether there was anything to stop. */
export function silence() {
  const active = Boolean(hearing || speaking.size);
  const heard = hearing;
  hearing = null;
  hushed = true;
  heard?.abort();
  speaking.clear();
  speech?.cancel();
  show();
  return active;
}

export function expectReply() {
  silence();
  hushed = false;
}

export function say(text) {
  if (!speech || !aloud || hushed) return;
  // Sentence by sentence, since some browsers give up on a long utterance.
  for (const sentence of text
    .replace(/[*_#`]/g, "")
    .trim()
    .split(/(?<=[.!?])\s+/)) {
    const utterance = new SpeechSynthesisUtterance(sentence);
    utterance.lang = language;
    utterance.onend = utterance.onerror = () => speaking.delete(utterance) && show();
    speaking.add(utterance);
    speech.speak(utterance);
  }
  show();
}

function hear() {
  silence(); // or the microphone would hear the stylist
  const before = input.value;
  const mine = (hearing = Object.assign(new Recognition(), {
    lang: language,
    interimResults: true,
  }));
  mine.onresult = ({ results }) => {
    if (hearing === mine)
      input.value =
        `${before} ${Array.from(results, (result) => result[0].transcript).join("")}`.trim();
  };
  mine.onerror = mine.onend = ({ error } = {}) => {
    if (hearing !== mine) return;
    hearing = null;
    show(error && (PROBLEMS[error] ?? words.unavailable));
    if (!error && auto.checked && input.value !== before) form.requestSubmit();
    else input.focus();
  };
  show();
  mine.start();
}

listen.onclick = () => (hearing ? hearing.stop() : hear());
stop.onclick = silence;
auto.onchange = () => chosen("auto", auto.checked);
mute.onclick = () => {
  aloud = chosen("aloud", !aloud);
  aloud ? expectReply() : silence();
};
addEventListener("pagehide", silence);

auto.checked = chosen("auto");
listen.hidden = auto.parentElement.hidden = !Recognition;
mute.hidden = !speech;
show();
