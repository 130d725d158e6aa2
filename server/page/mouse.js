// The mouse on the board. It uses mouse events, because pointer events report only a first button.

/** @import { Board } from "./board.js" */
import { byId } from "./dom.js";
import { ZOOM_STEP } from "./keyboard.js";

const LEFT = 1;
const RIGHT = 2;
const MIDDLE = 4;
/** A press that moves this far drags a board that can scroll. A hasty click moves less. */
const DRAG_PX = 14;
const LINE_PX = 24;

/** @param {Board} board */
export function attachMouse(board) {
  const { canvas, camera } = board;
  /** What letting go will do. @type {"open" | "chord" | "drag" | "nothing"} */
  let intent = "nothing";
  let anchor = [0, 0];

  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  canvas.addEventListener("mousedown", (event) => {
    // Keeps the middle button from scrolling, and a double click from selecting.
    event.preventDefault();
    canvas.focus({ preventScroll: true });
    const isCell = board.pointAt(event, "mouse");
    anchor = board.spotOf(event);
    if (event.buttons & MIDDLE || event.buttons === (LEFT | RIGHT)) intent = "chord";
    else if (event.button === 0 && !event.shiftKey && !event.ctrlKey) intent = "open";
    else if (isCell) board.cycleMark();
    board.press(isCell && intent !== "drag" ? intent : "nothing");
  });

  addEventListener("mousemove", (event) => {
    if (intent === "nothing" && event.target !== canvas) return;
    const [x, y] = board.spotOf(event);
    const hasTravelled = Math.hypot(x - anchor[0], y - anchor[1]) > DRAG_PX * devicePixelRatio;
    if (intent !== "nothing" && hasTravelled && camera.overflows) intent = "drag";
    if (intent === "drag") {
      camera.pan(x - anchor[0], y - anchor[1]);
      anchor = [x, y];
      return board.press("nothing");
    }
    const isCell = board.pointAt(event, "mouse");
    if (intent !== "nothing") board.press(isCell ? intent : "nothing");
  });

  addEventListener("mouseup", (event) => {
    if (intent === "nothing") return;
    const isCell = intent !== "drag" && board.pointAt(event, "mouse");
    // A double click needs no case of its own: its second click finds a number, and chords it.
    if (isCell && intent === "chord") board.chord();
    else if (isCell) board.tap();
    intent = "nothing";
    board.press(intent);
  });

  canvas.addEventListener("mouseleave", (event) => board.pointAt(event, "none"));

  canvas.addEventListener(
    "wheel",
    (event) => {
      if (!event.ctrlKey && !camera.overflows) return;
      event.preventDefault();
      const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PX;
      const [x, y] = event.shiftKey && event.deltaX === 0 ? [event.deltaY, 0] : [event.deltaX, event.deltaY];
      // A pinch on a touchpad arrives as Ctrl and the wheel.
      if (event.ctrlKey) camera.zoom(2 ** ((-y * unit) / 300), ...board.spotOf(event));
      else camera.pan(-x * unit * devicePixelRatio, -y * unit * devicePixelRatio);
      board.pointAt(event, "mouse");
      board.redraw();
    },
    { passive: false },
  );
}

/** The buttons beside the board. @param {Board} board */
export function attachZoom(board) {
  for (const [id, factor] of Object.entries({ "zoom-in": ZOOM_STEP, "zoom-out": 1 / ZOOM_STEP })) {
    byId(id).addEventListener("click", () => {
      board.camera.zoom(factor);
      board.redraw();
    });
  }
}
