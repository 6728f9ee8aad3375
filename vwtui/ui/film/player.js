// Shows grids of coloured characters, as a terminal would. It knows nothing of any game.
const byId = (id) => document.getElementById(id);
const packed = Uint8Array.from(atob(byId("film").textContent), (char) => char.charCodeAt(0));
const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
const { films, ticks, labels, remarks, troubles } = await new Response(unpacked).json();
const last = ticks.length - 1;
let film = films.large;

const WIDTH = 16, HEIGHT = 32, LETTER = 27, LEAST_LETTER = 12;
const screen = byId("screen"), pen = screen.getContext("2d");

// Blocks and Braille are drawn as boxes, in eighths of a character: a font would leave seams.
const shapes = new Map([["▀", [[0, 0, 8, 4]]], ["▐", [[4, 0, 4, 8]]]]);
[..."▁▂▃▄▅▆▇█"].forEach((char, n) => shapes.set(char, [[0, 7 - n, 8, n + 1]]));
[..."▏▎▍▌▋▊▉"].forEach((char, n) => shapes.set(char, [[0, 0, n + 1, 8]]));
[..."▘▝▖▗"].forEach((char, n) => shapes.set(char, [[(n % 2) * 4, (n >> 1) * 4, 4, 4]]));
const DOTS = [[1, 0], [1, 2], [1, 4], [5, 0], [5, 2], [5, 4], [1, 6], [5, 6]];
for (let bits = 0; bits < 256; bits++) {
  const dots = DOTS.filter((_, n) => (bits >> n) & 1).map(([x, y]) => [x, y + 0.5, 2.5, 1.25]);
  shapes.set(String.fromCharCode(0x2800 + bits), dots);
}

function drawRow(runs, top) {
  const cells = [];
  for (let n = 0; n < runs.length; n += 2) {
    for (const char of runs[n + 1]) cells.push([char, ...film.inks[runs[n]]]);
  }
  pen.save();
  pen.beginPath();
  pen.rect(0, top, screen.width, HEIGHT);
  pen.clip();
  cells.forEach(([, , ground], column) => {
    pen.fillStyle = ground;
    pen.fillRect(column * WIDTH, top, WIDTH, HEIGHT);
  });
  cells.forEach(([char, ink, , bold], column) => {
    const left = column * WIDTH;
    pen.fillStyle = ink;
    if (shapes.has(char)) {
      for (const [x, y, across, down] of shapes.get(char)) {
        pen.fillRect(left + x * WIDTH / 8, top + y * HEIGHT / 8, across * WIDTH / 8, down * HEIGHT / 8);
      }
    } else if (char > " ") {
      const room = cells[column + 1]?.[0] === "\0" ? 2 * WIDTH : WIDTH;
      pen.font = `${bold ? "bold " : ""}${LETTER}px "DejaVu Sans Mono", Menlo, Consolas, monospace`;
      pen.fillText(char, left, top + 25, room + 1);
    }
  });
  pen.restore();
}

function remarkRow([tick, [seat, kind, text]], n, all) {
  const [tickBefore, [seatBefore]] = all[n - 1] ?? [null, []];
  const label = labels[seat] + (tick === ticks[frame] ? "" : `, tick ${tick}`);
  const row = document.createElement("tr");
  row.className = kind;
  row.appendChild(document.createElement("th")).textContent =
    tickBefore === tick && seatBefore === seat ? "" : label;
  row.insertCell().textContent = kind;
  row.insertCell().appendChild(document.createElement("pre")).textContent = text;
  return row;
}

let frame = 0, drawn = [], playing = null;

function show(wanted) {
  frame = Math.max(0, Math.min(wanted, last));
  film.frames[frame].forEach((row, n) => row === drawn[n] || drawRow(film.rows[row], n * HEIGHT));
  drawn = film.frames[frame];
  byId("scrubber").value = frame;
  byId("tick").textContent = `Tick ${ticks[frame]} of ${ticks[last]}`;
  byId("remarks").firstChild.replaceChildren(...remarks[frame].map(remarkRow));
}

const cramped = matchMedia("(max-width: 899px), (max-height: 559px)");

// The picture shrinks with the window until its letters are the least, and then scrolls in its box.
function fit() {
  film = cramped.matches ? films.small : films.large;
  screen.width = film.columns * WIDTH;
  screen.height = film.frames[0].length * HEIGHT;
  screen.style.width = `min(100%, ${(68 * screen.width) / screen.height}vh, ${screen.width}px)`;
  screen.style.minWidth = `${Math.ceil((screen.width * LEAST_LETTER) / LETTER)}px`;
  drawn = [];
  show(frame);
}

function pause() {
  cancelAnimationFrame(playing);
  playing = null;
  byId("play").textContent = "Play";
}

function play() {
  if (frame === last) show(0);
  let seconds = film.seconds[frame], before = null;
  const advance = (now) => {
    // A tab that was hidden goes on where it stopped.
    seconds += (Math.min(now - (before ?? now), 250) / 1000) * byId("speed").value;
    before = now;
    let due = frame;
    while (due < last && film.seconds[due + 1] <= seconds) due++;
    if (due !== frame) show(due);
    if (frame === last) pause();
    else playing = requestAnimationFrame(advance);
  };
  playing = requestAnimationFrame(advance);
  byId("play").textContent = "Pause";
}

function goTo(wanted) {
  pause();
  show(wanted);
}

const framesWith = (kind) => troubles.flatMap((kinds, n) => (kinds.includes(kind) ? [n] : []));

// From the last one it goes round to the first.
function jump(kind, direction) {
  const found = direction > 0 ? framesWith(kind) : framesWith(kind).reverse();
  goTo(found.find((n) => (n - frame) * direction > 0) ?? found[0] ?? frame);
}

const keys = {
  " ": (byId("play").onclick = () => (playing === null ? play() : pause())),
  ArrowLeft: (byId("back").onclick = () => goTo(frame - 1)),
  ArrowRight: (byId("step").onclick = () => goTo(frame + 1)),
  "]": (byId("error").onclick = () => jump("error", 1)),
  "}": (byId("refused").onclick = () => jump("refused", 1)),
  "[": () => jump("error", -1),
  "{": () => jump("refused", -1),
};
addEventListener("keydown", (event) => {
  const isShortcut = event.metaKey || (event.altKey && event.key.startsWith("Arrow"));
  const pressesControl = event.key === " " && event.target.matches("button, select");
  if (keys[event.key] && !isShortcut && !pressesControl) {
    event.preventDefault();
    keys[event.key]();
  }
});
byId("scrubber").max = last;
byId("scrubber").oninput = (event) => goTo(Number(event.target.value));

const marks = byId("marks"), marker = marks.getContext("2d");
marks.width = 400;
for (const [kind, colour] of [["refused", "#d9a520"], ["error", "#e5384f"]]) {
  marker.fillStyle = colour;
  for (const n of framesWith(kind)) marker.fillRect(Math.round((n / (last || 1)) * 398), 0, 2, 1);
  byId(kind).disabled = !framesWith(kind).length;
}

// It starts at the least speed that shows four pictures a second.
const picturesASecond = last / (film.seconds[last] - film.seconds[0]) || 4;
const speeds = [0.5, 1, 2, 4, 8, 16, 32, 64];
byId("speed").append(...speeds.map((speed) => new Option(`${speed}×`, speed)));
byId("speed").value = speeds.find((speed) => speed >= 1 && speed * picturesASecond >= 4) ?? 64;
cramped.onchange = fit;
fit();
