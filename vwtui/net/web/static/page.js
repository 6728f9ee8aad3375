// What the game adds to textual-serve's terminal: its mouse, files, and a way back in.
"use strict";

const LEAST_COLUMNS = 80, LEAST_ROWS = 24, LEAST_FONT = 12, LARGEST_FONT = 16;
const RETRY_MILLISECONDS = 1000, SILENT_MILLISECONDS = 5000, TOO_LONG = 1009, STOPPED = 1012;
const LOST = "the connection is lost. Trying again…";
const NO_SOCKET = "the server answers, but no WebSocket gets through to it. " +
  "A proxy must pass on the headers Upgrade and Connection";

const terminal = document.querySelector("#terminal");
const goodbye = document.querySelector("#goodbye");
const reopen = goodbye.querySelector("button");
const copying = document.querySelector("#copy");
const upload = document.querySelector("#upload");
const picker = upload.querySelector("input");

function say(dialog, words) {
  const stop = /[.:…]$/.test(words) ? "" : ".";
  dialog.querySelector("p").textContent = words[0].toUpperCase() + words.slice(1) + stop;
  if (!dialog.open) dialog.showModal();
}

function download(name, packed) {
  const link = document.createElement("a");
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  link.href = URL.createObjectURL(new Blob([bytes]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// An answer without our header is a proxy's, whose own page is not fit to show.
function reasonOf({ headers, status }) {
  const meaning = status === 413 ? "takes no file this large" :
    status >= 500 ? "cannot reach it" : "refuses this";
  return headers.get("Vwtui-Refusal") || `the server's proxy ${meaning} (${status})`;
}

async function sendFile() {
  const body = picker.files[0];
  const answer = body && (await fetch("upload", { method: "POST", body }).catch(() => null));
  picker.value = "";
  if (answer?.ok) upload.close();
  else if (body) say(upload, answer ? reasonOf(answer) : "the file did not reach the server");
}

async function copy(text) {
  const field = copying.querySelector("input"), note = document.querySelector("#copied");
  // Only https and localhost have a clipboard. Elsewhere the text has to be selected.
  let worked = await navigator.clipboard?.writeText(text).then(() => true, () => false);
  if (!worked) {
    field.value = text;
    say(copying, "this browser does not let the page copy. Copy it from here:");
    field.select();
    worked = document.execCommand("copy");
  }
  if (!worked) return;
  copying.close();
  note.hidden = false;
  setTimeout(() => (note.hidden = true), 3000);
}

// It reloads only once the server has answered: the browser's error page would never try again.
async function comeBack(why = LOST, neverOpened = false) {
  reopen.hidden = true;
  say(goodbye, why);
  const signal = AbortSignal.timeout(SILENT_MILLISECONDS);
  const answer = await fetch("./", { method: "POST", signal }).catch(() => null);
  if (answer?.ok && !neverOpened) location.reload();
  else if (answer?.ok || answer?.status === 403) {
    reopen.hidden = false;
    say(goodbye, answer.ok ? NO_SOCKET : reasonOf(answer));
  } else {
    if (answer && why === LOST) say(goodbye, (why = `${reasonOf(answer)}. Trying again…`));
    setTimeout(comeBack, RETRY_MILLISECONDS, why);
  }
}

// The terminal keeps its socket to itself, so this is the only way to listen in.
window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    let silence, why, hasEnded = false, neverOpened = true;
    const end = (code) => {
      if (hasEnded) return;
      hasEnded = true;
      this.close();
      if (code === TOO_LONG) say(goodbye, "that paste is too long");
      else if (code === STOPPED || !why) comeBack(why, neverOpened);
    };
    const listen = () => {
      clearTimeout(silence);
      silence = setTimeout(end, SILENT_MILLISECONDS);
    };
    listen();
    this.addEventListener("open", () => {
      neverOpened = false;
      introduceDevice((news) => this.send(JSON.stringify([news])));
    });
    this.addEventListener("message", ({ data }) => {
      listen();
      const [kind, content] = typeof data === "string" ? JSON.parse(data) : [];
      if (kind === "goodbye") say(goodbye, (why = content));
      else if (kind === "page" && content.download) download(content.download, content.data);
      else if (kind === "page" && content.upload) say(upload, content.upload);
      else if (kind === "page" && content.copy) copy(content.copy);
      else if (kind === "page" && "typing" in content) offerKeyboard(content.typing);
    });
    this.addEventListener("close", ({ code }) => end(code));
  }

  send(data) {
    if (this.readyState === WebSocket.OPEN) super.send(data);
  }
};

reopen.onclick = () => comeBack("waiting for the server…");
goodbye.onclose = () => goodbye.showModal(); // for a browser that lets Esc close it
copying.querySelector("button").onclick = () => copying.close();
upload.querySelector("button").onclick = () => upload.close();
picker.onchange = sendFile;

window.open = () => null; // or a name that looks like a link would be one
terminal.addEventListener("contextmenu", (event) => event.preventDefault());
// The terminal would take Shift for selecting text. In the game Ctrl means what Shift does.
for (const kind of ["mousedown", "mouseup"]) {
  addEventListener(kind, (event) => {
    if (!event.shiftKey) return;
    Object.defineProperties(event, { shiftKey: { value: false }, ctrlKey: { value: true } });
  }, { capture: true });
}

// The terminal measures its letters once, so the font has to be there first.
const openTerminal = window.onload;
window.onload = async () => {
  document.querySelector("#unloaded").remove();
  history.replaceState(null, "", location.pathname); // it would obey ?ping= and ?delay=
  await document.fonts.load("1em 'Roboto Mono'").catch(() => null);
  const width = BY_TOUCH ? Math.min(innerWidth, innerHeight) : innerWidth; // it may be turned
  const fitting = Math.min(width / (LEAST_COLUMNS * 0.65), innerHeight / (LEAST_ROWS * 1.4));
  terminal.dataset.fontSize = Math.max(LEAST_FONT, Math.min(LARGEST_FONT, Math.floor(fitting)));
  terminal.dataset.sessionWebsocketUrl = new URL("ws", document.baseURI).href.replace("http", "ws");
  openTerminal();
  followFingers(terminal.querySelector(".xterm-screen"));
  offerKeyboard(false);
  terminal.querySelector("textarea").focus();
};
