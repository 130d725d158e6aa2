// Fingers and pens on the board: tap, long press, pan and pinch. Any touch may still become a pan or a
// pinch, so no move is made until the finger lifts.

/** @import { At } from "../protocol" */
import { moveOf, showPress } from "../actions/moves.js";
import { board } from "../board/board.js";
import { followsClickOnControl, playOnce } from "./double-click.js";

const LONG_PRESS_MS = 350;
/** A finger that moves less than this is still tapping. */
const TAP_PX = 10;
const BARREL_BUTTON = 2;
const ERASER = 32;

/** Where each finger on the board is. @type {Map<number, number[]>} */
const fingers = new Map();
/** The touch that will be a move if it ends now. @type {{ at: At, start: PointerEvent, shifts: number, timer: number } | undefined} */
let press;

export function attachTouch() {
  const { canvas } = board;
  canvas.addEventListener("pointerdown", onPress);
  canvas.addEventListener("pointermove", onMove);
  canvas.addEventListener("pointerup", onLift);
  canvas.addEventListener("pointercancel", onLift);
  // Only touch events count the fingers that are off the board.
  addEventListener("touchstart", ({ touches }) => touches.length > 1 && cancel(), { capture: true, passive: true });
}

function cancel() {
  clearTimeout(press?.timer);
  press = undefined;
  board.press([]);
}

/** @param {PointerEvent} event */
function onPress(event) {
  if (event.pointerType === "mouse") return;
  // Otherwise the browser would follow the tap with mouse events of its own.
  event.preventDefault();
  board.canvas.setPointerCapture(event.pointerId);
  fingers.set(event.pointerId, board.spotOf(event));
  cancel();
  const at = board.pointAt(event, "none");
  if (!at || fingers.size > 1 || event.buttons & ERASER || followsClickOnControl(event)) return;
  const timer = setTimeout(showLongPress, LONG_PRESS_MS, at);
  press = { at, start: event, shifts: board.shifts, timer };
  if (!(event.buttons & BARREL_BUTTON)) showPress(moveOf("tap", at), at);
}

/** Tells the player that lifting the finger now makes a long press. @param {At} at */
function showLongPress(at) {
  const move = moveOf("long press", at);
  showPress(move, at);
  if (move === "none") return;
  navigator.vibrate?.(15);
  board.heldCell = at;
}

/** The fingers' midpoint, and their distance from it. */
function grip() {
  const spots = [...fingers.values()];
  const [x, y] = [0, 1].map((axis) => spots.reduce((sum, spot) => sum + spot[axis], 0) / spots.length);
  return { x, y, spread: Math.hypot(spots[0][0] - x, spots[0][1] - y) };
}

/** @param {PointerEvent} event */
const isStillPress = ({ clientX, clientY }) =>
  press !== undefined && Math.hypot(clientX - press.start.clientX, clientY - press.start.clientY) < TAP_PX;

/** @param {PointerEvent} event */
function onMove(event) {
  if (!fingers.has(event.pointerId)) return;
  // A pen's barrel button may go down after its tip.
  if (press && event.buttons & BARREL_BUTTON && !(press.start.buttons & BARREL_BUTTON)) return cancel();
  if (isStillPress(event)) return;
  cancel();
  const before = grip();
  fingers.set(event.pointerId, board.spotOf(event));
  const after = grip();
  if (before.spread > 0) board.camera.zoom(after.spread / before.spread, before.x, before.y);
  board.camera.pan(after.x - before.x, after.y - before.y);
}

/** @param {PointerEvent} event */
function onLift(event) {
  if (!fingers.delete(event.pointerId)) return;
  const ended = event.type === "pointerup" && isStillPress(event) ? press : undefined;
  cancel();
  if (!ended || ended.shifts !== board.shifts) return;
  const { at, start } = ended;
  const gesture = event.timeStamp - start.timeStamp < LONG_PRESS_MS ? "tap" : "long press";
  playOnce(start.buttons & BARREL_BUTTON ? "mark" : moveOf(gesture, at), at, start);
}
