import { h } from "../lib/dom.js";
import { addressOf } from "../net/http.js";

/**
 * @param {string} selector
 * @param {string} link A room's.
 */
export const qrCode = (selector, link) =>
  h(`img${selector}`, { src: addressOf(`v1/qr?${new URLSearchParams({ link })}`), alt: "The invitation as a QR code" });
