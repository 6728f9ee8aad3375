// What the game adds to textual-serve's terminal: its mouse, files, and a way back in.
"use strict";

const LEAST_COLUMNS = 80, LEAST_ROWS = 24, LARGEST_FONT = 16;
const RETRY_MILLISECONDS = 1000, TOO_LONG = 1009, STOPPED = 1012;

const terminal = document.querySelector("#terminal");
const goodbye = document.querySelector("#goodbye");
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

async function sendFile() {
  const body = picker.files[0];
  const answer = body && (await fetch("upload", { method: "POST", body }).catch(() => null));
  picker.value = "";
  if (answer?.ok) upload.close();
  else if (body) say(upload, answer ? await answer.text() : "the file did not reach the server");
}

async function comeBack() {
  const answer = await fetch(location.href).catch(() => null);
  if (answer?.ok) location.reload();
  else if (answer?.status === 403) say(goodbye, "this link no longer holds: ask for the new one");
  else setTimeout(comeBack, RETRY_MILLISECONDS);
}

// The terminal keeps its socket to itself, so this is the only way to listen in.
window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    this.addEventListener("message", ({ data }) => {
      const [kind, content] = typeof data === "string" ? JSON.parse(data) : [];
      if (kind === "goodbye") say(goodbye, content);
      else if (kind === "page" && content.download) download(content.download, content.data);
      else if (kind === "page" && content.upload) say(upload, content.upload);
    });
    this.addEventListener("close", ({ code }) => {
      if (code === TOO_LONG) return say(goodbye, "that paste is too long");
      if (code === STOPPED || !goodbye.open) setTimeout(comeBack, RETRY_MILLISECONDS);
      if (!goodbye.open) say(goodbye, "the connection is lost. Trying again…");
    });
  }

  send(data) {
    if (this.readyState === WebSocket.OPEN) super.send(data);
  }
};

goodbye.querySelector("button").onclick = () => location.reload();
goodbye.oncancel = (event) => event.preventDefault();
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
  history.replaceState(null, "", location.pathname); // it would obey ?ping= and ?delay=
  await document.fonts.load("1em 'Roboto Mono'").catch(() => null);
  const fitting = Math.min(innerWidth / (LEAST_COLUMNS * 0.65), innerHeight / (LEAST_ROWS * 1.4));
  terminal.dataset.fontSize = Math.max(6, Math.min(LARGEST_FONT, Math.floor(fitting)));
  terminal.dataset.sessionWebsocketUrl = new URL("ws", document.baseURI).href.replace("http", "ws");
  openTerminal();
  terminal.querySelector("textarea").focus();
};
