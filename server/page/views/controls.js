// Controls that several views use.

/** @import { Child, Props } from "../lib/dom.js" */
/** @import { Route } from "../state/route.js" */
import { openSettings } from "../actions/dialogs.js";
import { finishRenaming } from "../actions/settings.js";
import { playerColour } from "../board/palette.js";
import { h } from "../lib/dom.js";
import { addressOf } from "../net/http.js";
import { HOME, linkTo, navigate } from "../state/route.js";
import { change, state } from "../state/store.js";

/**
 * @param {string} selector The button's id and classes.
 * @param {Child | Child[]} label
 * @param {() => unknown} act
 * @param {Props} props
 */
export const button = (selector, label, act, props = {}) =>
  h(`button${selector}`, { type: "button", onclick: () => void act(), ...props }, label);

/**
 * A form that is checked by its own action, so that no hidden field can block it silently.
 * @param {string} selector
 * @param {() => unknown} submit
 * @param {(Child | Child[])[]} children
 */
export function form(selector, submit, ...children) {
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    submit();
  }
  return h(`form${selector}`, { noValidate: true, onsubmit }, ...children);
}

/**
 * @param {string} selector
 * @param {string} value
 * @param {(value: string) => unknown} take
 * @param {Props} props
 */
export function textField(selector, value, take, props = {}) {
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => take(target.value);
  return h(`input${selector}`, { value, oninput, autocomplete: "off", ...props });
}

/**
 * @template {string} T
 * @param {string} selector
 * @param {T} value
 * @param {[T, string][]} choices Each value with its label.
 * @param {(value: T) => unknown} take
 * @param {Props} props
 */
export function menu(selector, value, choices, take, props = {}) {
  const onchange = (/** @type {{ target: { value: T } }} */ { target }) => take(target.value);
  const options = choices.map(([choice, label]) => h("option", { value: choice }, label));
  return h(`select${selector}`, { value, onchange, ...props }, options);
}

/**
 * @param {string} id
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} take
 */
export function checkbox(id, label, checked, take) {
  const onchange = (/** @type {{ target: HTMLInputElement }} */ { target }) => take(target.checked);
  return h("label.check", {}, h(`input#${id}`, { type: "checkbox", checked, onchange }), label);
}

/**
 * One of a group of large radio buttons.
 * @param {{ name: string, value: string, checked: boolean }} input
 * @param {string} title
 * @param {string} detail
 * @param {() => unknown} choose
 */
export function tile(input, title, detail, choose) {
  // A click, unlike a change, also tells of choosing the tile that was checked by default.
  const radio = h("input", { type: "radio", ...input, onclick: () => void choose() });
  return h("label.tile", { key: input.value }, radio, h("b", {}, title), h("span", {}, detail));
}

/**
 * @param {string} id
 * @param {string} label
 * @param {(file: File) => unknown} take
 */
export function fileButton(id, label, take) {
  /** @param {{ target: HTMLInputElement }} event */
  function onchange({ target }) {
    if (target.files?.[0]) take(target.files[0]);
    // Otherwise the same file couldn't be chosen twice in a row.
    target.value = "";
  }
  return h("label.file", {}, label, h(`input#${id}.unseen`, { type: "file", onchange }));
}

/**
 * @param {string} label
 * @param {Child} control
 */
export const labelled = (label, control) => h("label.field", {}, label, control);

/** @param {string | undefined} message */
export const errorMessage = (message) => Boolean(message) && h("p.alert", { role: "alert" }, message);

/**
 * A link within the page, which can still be opened in a new tab.
 * @param {string} selector
 * @param {Route} route
 * @param {(Child | Child[])[]} children
 */
export function link(selector, route, ...children) {
  /** @param {MouseEvent} event */
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    navigate(route);
  }
  return h(`a${selector}`, { href: linkTo(route), onclick }, ...children);
}

/**
 * A link that opens beside the room, so that the player stays connected.
 * @param {string} selector
 * @param {Route} route
 * @param {string} label
 */
export const newTabLink = (selector, route, label) =>
  h(`a${selector}`, { href: linkTo(route), target: "_blank" }, label);

export const brand = () =>
  link(
    ".brand",
    HOME,
    h("img", { src: addressOf("page/icon.svg"), alt: "Home", width: 30, height: 30 }),
    h("span", {}, "Cosweep"),
  );

export const settingsButton = () =>
  button("#settings.icon", "⚙\ufe0e", () => openSettings(), {
    ariaLabel: "Settings",
    title: "Settings",
  });

/**
 * @param {string} id
 * @param {string} name
 */
export function nameField(id, name = state.preferences.name) {
  /** @param {KeyboardEvent & { target: HTMLElement }} event */
  function onkeydown({ key, target }) {
    if (key === "Enter") target.blur();
  }
  const props = { maxLength: 32, ariaLabel: "Your name", title: "Change your name", onblur: finishRenaming, onkeydown };
  return textField(`#${id}`, state.nameDraft ?? name, (nameDraft) => change(state, { nameDraft }), props);
}

/** The `vars` that give an element a player's colour. @param {number | null | undefined} colour */
export const tint = (colour) => ({ player: colour == null ? undefined : playerColour(colour) });
