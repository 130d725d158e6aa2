// The mouse on the board. It uses mouse events, because pointer events report only a first button.

/** @import { At } from "../protocol" */
import { moveOf, play, showPress } from "../actions/moves.js";
import { board } from "../board/board.js";
import { refresh } from "../state/store.js";
import { followsClickOnControl, playOnce } from "./double-click.js";

const LEFT = 1;
const RIGHT = 2;
const MIDDLE = 4;
/** On a board that scrolls, a press becomes a drag once it has moved this far and lasted this long. */
const DRAG_PX = 14;
const DRAG_MS = 200;
/** A fast player's click is still moving, but not this far. */
const FLICK_PX = 40;
const LINE_PX = 24;

/**
 * The buttons that are down, and what letting go will do.
 * @type {{ intent: "tap" | "chord" | "drag", start: MouseEvent, shifts: number } | undefined}
 */
let press;

export function attachMouse() {
  const { canvas } = board;
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("mousedown", onPress);
  canvas.addEventListener("mouseleave", (event) => board.pointAt(event, "none"));
  canvas.addEventListener("wheel", onWheel, { passive: false });
  addEventListener("mousemove", onMove);
  addEventListener("mouseup", onRelease);
  addEventListener("blur", cancel);
}

function cancel() {
  press = undefined;
  board.press([]);
}

/** @param {MouseEvent} event */
function onPress(event) {
  // Back and Forward are buttons 3 and 4.
  if (event.button > 2) return;
  // This keeps the middle button from scrolling, and a double click from selecting.
  event.preventDefault();
  board.canvas.focus({ preventScroll: true });
  if (followsClickOnControl(event) || press?.intent === "drag") return;
  const at = board.pointAt(event, "mouse");
  const isChord = event.buttons & MIDDLE || event.buttons === (LEFT | RIGHT);
  if (!isChord && (event.button === 2 || event.shiftKey || event.ctrlKey)) return at && play("mark", at);
  press = { intent: isChord ? "chord" : "tap", start: event, shifts: board.shifts };
  showPressOn(at);
}

/** @param {At | undefined} at */
function showPressOn(at) {
  if (at && press && press.intent !== "drag") showPress(moveOf(press.intent, at), at);
  else board.press([]);
}

/**
 * @param {MouseEvent} start
 * @param {MouseEvent} now
 */
function isDrag(start, now) {
  const distance = Math.hypot(now.clientX - start.clientX, now.clientY - start.clientY);
  const isSlow = now.timeStamp - start.timeStamp > DRAG_MS;
  return board.camera.overflows && distance > (isSlow ? DRAG_PX : FLICK_PX);
}

/** @param {MouseEvent} event */
function onMove(event) {
  if (!press) return void (event.target === board.canvas && board.pointAt(event, "mouse"));
  if (press.intent !== "drag" && !isDrag(press.start, event)) return showPressOn(board.pointAt(event, "mouse"));
  const { clientX, clientY } = press.start;
  board.camera.pan((event.clientX - clientX) * devicePixelRatio, (event.clientY - clientY) * devicePixelRatio);
  press = { ...press, intent: "drag", start: event };
  board.press([]);
}

/** @param {MouseEvent} event */
function onRelease(event) {
  if (!press) return;
  const { intent, start, shifts } = press;
  cancel();
  if (intent === "drag" || isDrag(start, event) || shifts !== board.shifts) return;
  const at = board.pointAt(event, "mouse");
  if (at && intent === "chord") play("chord", at);
  else if (at) playOnce(moveOf("tap", at), at, start);
}

/** @param {WheelEvent} event */
function onWheel(event) {
  const { camera } = board;
  if (!event.ctrlKey && !camera.overflows) return;
  event.preventDefault();
  cancel();
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PX;
  const [x, y] = event.shiftKey && event.deltaX === 0 ? [event.deltaY, 0] : [event.deltaX, event.deltaY];
  // A pinch on a touchpad arrives as Ctrl and the wheel.
  if (event.ctrlKey) camera.zoom(2 ** ((-y * unit) / 300), ...board.spotOf(event));
  else camera.pan(-x * unit * devicePixelRatio, -y * unit * devicePixelRatio);
  board.pointAt(event, "mouse");
  refresh();
}
