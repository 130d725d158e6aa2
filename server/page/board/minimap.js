// The whole of a board that doesn't fit the view, with the view's place on it.

/** @import { Game } from "../model/game.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Scene } from "./painter.js" */
import { contextOf } from "../lib/dom.js";
import { clamp } from "../lib/numbers.js";
import { colourOf, palette, playerColour } from "./palette.js";

const LONG_SIDE = 128;
const SHORTEST_SIDE = 16;

/** A `#rgb` or `#rrggbb` colour as a pixel. @param {string} colour */
function pixelOf(colour) {
  const digits = colour.length === 4 ? colour.slice(1).replace(/./g, "$&$&") : colour.slice(1);
  const bytes = [0, 2, 4].map((at) => Number.parseInt(digits.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(...bytes, 255).buffer)[0];
}

export class Minimap {
  canvas = Object.assign(document.createElement("canvas"), { id: "map", title: "The whole board. Click to go there." });
  #camera;

  /**
   * @param {Camera} camera
   * @param {() => void} onmove
   */
  constructor(camera, onmove) {
    this.#camera = camera;
    /** @param {PointerEvent} event */
    const jump = (event) => {
      if (event.buttons !== 1) return;
      const { left, top, width, height } = this.canvas.getBoundingClientRect();
      this.canvas.setPointerCapture(event.pointerId);
      camera.centreOn((event.clientX - left) / width, (event.clientY - top) / height);
      onmove();
    };
    this.canvas.addEventListener("pointerdown", jump);
    this.canvas.addEventListener(
      "pointermove",
      (event) => this.canvas.hasPointerCapture(event.pointerId) && jump(event),
    );
  }

  /** @param {Scene} scene */
  paint(scene) {
    const { canvas } = this;
    const { game } = scene.shown;
    const { rows, cols } = game;
    if (!canvas.isConnected) return;
    const [width, height] = [cols, rows].map((side) =>
      Math.max(SHORTEST_SIDE, Math.round((LONG_SIDE * side) / Math.max(rows, cols))),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = contextOf(canvas);
    if (scene.shown.isPaused) return context.clearRect(0, 0, width, height);
    context.putImageData(sample(game, width, height), 0, 0);

    const [[left, right], [top, bottom]] = this.#camera.window.map((edges) => edges.map((edge) => clamp(edge, 0, 1)));
    context.strokeStyle = palette.accent;
    context.lineWidth = 2;
    context.strokeRect(left * width, top * height, (right - left) * width, (bottom - top) * height);
    for (const [player, { at }] of game.cursors) {
      const [row, col] = at;
      if (player === scene.you || scene.members.get(player)?.away) continue;
      context.fillStyle = playerColour(colourOf(scene, player));
      context.fillRect(((col - 0.5) / cols) * width - 2, ((row - 0.5) / rows) * height - 2, 4, 4);
    }
  }
}

/**
 * One cell for each pixel.
 * @param {Game} game
 * @param {number} width
 * @param {number} height
 */
export function sample({ cells, rows, cols }, width, height) {
  const pixelByCode = new Uint32Array(128).fill(pixelOf(palette.closed));
  pixelByCode.fill(pixelOf(palette.open), "0".charCodeAt(0), "9".charCodeAt(0));
  pixelByCode["X".charCodeAt(0)] = pixelOf(palette.bad);
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let y = 0; y < height; y++) {
    const first = Math.floor((y * rows) / height) * cols;
    for (let x = 0; x < width; x++) pixels[y * width + x] = pixelByCode[cells[first + Math.floor((x * cols) / width)]];
  }
  return image;
}
