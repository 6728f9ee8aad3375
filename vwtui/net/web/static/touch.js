// Fingers, as the mouse that the terminal knows. It turns no touch into a drag by itself.
"use strict";

const BY_TOUCH = matchMedia("(pointer: coarse)").matches;
const SLIP_PIXELS = 10, HOLD_MILLISECONDS = 400, PINCH_STEP = 1.4;
const BUTTONS = {
  left: { button: 0, buttons: 1 },
  middle: { button: 1, buttons: 4 },
  right: { button: 2, buttons: 2 },
};

// The terminal would size its canvas by this measure. Where a browser's tools imitate a phone it
// is in the computer's pixels, and only a corner of the game would show.
if (BY_TOUCH) {
  window.ResizeObserver = class extends ResizeObserver {
    observe(target, options) {
      if (`${options?.box}` !== "device-pixel-content-box") super.observe(target, options);
    }
  };
}

// A phone keeps a page connected for a while behind another app, so the game is told of that too.
function introduceDevice(tell) {
  tell(BY_TOUCH ? "finger" : "mouse");
  if (!BY_TOUCH) return;
  document.onvisibilitychange = () => tell(document.hidden ? "hidden" : "shown");
  if (document.hidden) tell("hidden");
}

// Where a phone types. It raises its keyboard only while the game says that a text is wanted.
function offerKeyboard(isWanted) {
  const field = document.querySelector("#terminal textarea");
  field.inputMode = isWanted || !BY_TOUCH ? "text" : "none";
  if (isWanted) field.focus();
}

// Many keyboards hand a word over only when it is ended, and a tap on OK must end it.
function endWord() {
  if (!document.querySelector(".composition-view.active")) return;
  const field = document.querySelector("#terminal textarea");
  field.dispatchEvent(new KeyboardEvent("keydown")); // at any key, the terminal sends what it has
  field.value = "";
}

function followFingers(screen) {
  let start, last, gesture, spread, holding;
  const send = (kind, at, button) =>
    screen.dispatchEvent(new MouseEvent(kind, { bubbles: true, ...at, ...BUTTONS[button] }));
  const middleOf = ([one, other = one]) => ({
    clientX: (one.clientX + other.clientX) / 2,
    clientY: (one.clientY + other.clientY) / 2,
  });
  const between = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
  const listen = (kind, handle) =>
    screen.addEventListener(kind, (event) => {
      event.preventDefault(); // or the browser would scroll, zoom, and add a click of its own
      handle(event.targetTouches);
    }, { passive: false });

  function letGo() {
    clearTimeout(holding);
    if (gesture === "drag") send("mouseup", last, "left");
    if (gesture === "pinch") send("mouseup", last, "middle");
    gesture = null;
  }

  // A press of another button ends a drag with no order given.
  function giveUp() {
    if (gesture === "drag") {
      gesture = "pinch";
      send("mousedown", last, "middle");
    }
    letGo();
  }

  listen("touchstart", (touches) => {
    giveUp();
    start = last = middleOf(touches);
    if (touches.length > 1) {
      [gesture, spread] = ["pinch", between(touches[0], touches[1])];
      send("mousedown", start, "middle");
      return;
    }
    gesture = "tap";
    endWord();
    offerKeyboard(false);
    send("mousemove", start);
    holding = setTimeout(() => (gesture = "hold"), HOLD_MILLISECONDS);
  });

  listen("touchmove", (touches) => {
    last = middleOf(touches);
    if (gesture === "tap" && between(start, last) > SLIP_PIXELS) {
      clearTimeout(holding);
      gesture = "drag";
      send("mousedown", start, "left");
    }
    if (gesture === "hold") send("mousemove", last);
    if (gesture === "drag") send("mousemove", last, "left");
    if (gesture !== "pinch") return;
    send("mousemove", last, "middle");
    const steps = Math.trunc(Math.log(between(touches[0], touches[1]) / spread) / Math.log(PINCH_STEP));
    if (!Number.isFinite(steps) || !steps) return;
    spread *= PINCH_STEP ** Math.sign(steps);
    const turn = { deltaY: -Math.sign(steps), deltaMode: WheelEvent.DOM_DELTA_LINE };
    screen.dispatchEvent(new WheelEvent("wheel", { bubbles: true, ...last, ...turn }));
  });

  listen("touchend", () => {
    // A slow press ends as a right click, which presses a button and which a phone's map ignores.
    const isSlowPress = gesture === "hold" && BY_TOUCH && between(start, last) <= SLIP_PIXELS;
    const button = gesture === "tap" ? "left" : isSlowPress && "right";
    if (button) for (const kind of ["mousedown", "mouseup"]) send(kind, start, button);
    letGo();
  });

  listen("touchcancel", giveUp);
}
