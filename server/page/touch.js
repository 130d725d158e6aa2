// Fingers and pens on the board: tap, long press, pan and pinch.

/** @import { Board } from "./board.js" */

const LONG_PRESS_MS = 350;
/** A finger that moves less than this is still tapping. */
const SLOP_PX = 10;

/** @param {Board} board */
export function attachTouch(board) {
  const { canvas, camera } = board;
  /** Where each finger is. @type {Map<number, number[]>} */
  const fingers = new Map();
  let isTapping = false;
  let longPress = 0;

  function endTap() {
    isTapping = false;
    clearTimeout(longPress);
    board.press("nothing");
  }

  /** The fingers' midpoint, and their distance from it. */
  function grip() {
    const spots = [...fingers.values()];
    const [x, y] = [0, 1].map((axis) => spots.reduce((sum, spot) => sum + spot[axis], 0) / spots.length);
    return { x, y, spread: Math.hypot(spots[0][0] - x, spots[0][1] - y) };
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "mouse") return;
    // Or the browser would follow the tap with mouse events of its own.
    event.preventDefault();
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, board.spotOf(event));
    if (fingers.size > 1 || !board.pointAt(event, "none")) return endTap();
    isTapping = true;
    board.press("open");
    longPress = setTimeout(() => {
      endTap();
      navigator.vibrate?.(15);
      board.tap(true);
    }, LONG_PRESS_MS);
  });

  canvas.addEventListener("pointermove", (event) => {
    const from = fingers.get(event.pointerId);
    const to = board.spotOf(event);
    if (!from || (isTapping && Math.hypot(to[0] - from[0], to[1] - from[1]) < SLOP_PX * devicePixelRatio)) return;
    endTap();
    const before = grip();
    fingers.set(event.pointerId, to);
    const after = grip();
    if (before.spread > 0) camera.zoom(after.spread / before.spread, before.x, before.y);
    camera.pan(after.x - before.x, after.y - before.y);
  });

  /** @param {PointerEvent} event */
  function lift(event) {
    if (!fingers.delete(event.pointerId)) return;
    if (isTapping && event.type === "pointerup") board.tap();
    endTap();
  }
  canvas.addEventListener("pointerup", lift);
  canvas.addEventListener("pointercancel", lift);
}
