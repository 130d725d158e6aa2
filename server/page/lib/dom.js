// Views are plain descriptions of elements, and `patch` makes the document match them. Text only
// ever goes in as text.

/** @typedef {{ selector: string, props: Props, children: Child[] }} View */
/** @typedef {View | Element | string | false | null | undefined} Child An element is put in as it is. */
/**
 * An element's properties. Three names are special: `key` identifies an item of a list, `vars` holds
 * CSS custom properties, and `onmount` is called once the element is in the document.
 * @typedef {{ [name: string]: unknown, key?: string | number, vars?: Record<string, string | undefined> }} Props
 */

/** The user changes these too, so they are compared with the element and not with the last view. */
const LIVE_PROPERTIES = new Set(["value", "checked"]);

/** These elements take their properties as attributes. */
const SVG_TAGS = new Set(["svg", "line", "circle", "text"]);

/** @type {WeakMap<Element, Map<unknown, { node: ChildNode, props: Props, view?: View }>>} */
const renderedChildren = new WeakMap();

/**
 * Describes an element.
 * @param {string} selector A tag with an optional id and classes, such as `button#play.primary`.
 * @param {Props} props
 * @param {(Child | Child[])[]} children
 * @returns {View}
 */
export const h = (selector, props = {}, ...children) => ({ selector, props, children: children.flat() });

/**
 * Gives `parent` these children. Elements that are still wanted stay, and so keep their focus and scrolling.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, children) {
  const before = renderedChildren.get(parent) ?? new Map();
  const after = new Map();
  for (const [index, child] of children.entries()) {
    if (!child) continue;
    const key = keyOf(child, index);
    after.set(key, update(before.get(key), child));
  }
  for (const [key, { node }] of before) if (!after.has(key) && node.parentNode === parent) node.remove();
  let next = parent.firstChild;
  for (const { node } of after.values()) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
  renderedChildren.set(parent, after);
}

/**
 * The key holds the names of the properties, so a reused element never has one to take away.
 * @param {View | Element | string} child
 * @param {number} index
 */
function keyOf(child, index) {
  if (typeof child === "string") return index;
  if (child instanceof Element) return child;
  // An id is unique, so its element stays even when siblings come and go before it.
  const place = child.selector.includes("#") ? "" : index;
  return `${child.selector} ${Object.keys(child.props)} ${child.props.key ?? place}`;
}

/**
 * @param {{ node: any, props: Props, view?: View } | undefined} old
 * @param {View | Element | string} child
 */
function update(old, child) {
  if (child instanceof Element) return { node: child, props: {} };
  if (typeof child === "string") {
    const node = old?.node ?? new Text();
    if (node.data !== child) node.data = child;
    return { node, props: {} };
  }
  // A long list that seldom changes is described once, and then costs a frame nothing.
  if (old?.view === child) return old;
  const { key, vars, onmount, ...props } = child.props;
  const node = old?.node ?? create(child.selector);
  // A select takes a value only once it has its options.
  patch(node, child.children);
  for (const [name, value] of Object.entries(props)) {
    if (value === (LIVE_PROPERTIES.has(name) ? node[name] : old?.props[name])) continue;
    if (node instanceof SVGElement) node.setAttribute(name, `${value}`);
    else node[name] = value;
  }
  for (const [name, value] of Object.entries(vars ?? {})) node.style.setProperty(`--${name}`, value ?? null);
  if (!old && typeof onmount === "function") queueMicrotask(() => onmount(node));
  return { node, props, view: child };
}

/** @param {string} selector */
function create(selector) {
  const [tag, ...parts] = selector.split(/(?=[#.])/);
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const part of parts) {
    if (part.startsWith("#")) element.id = part.slice(1);
    else element.classList.add(part.slice(1));
  }
  return element;
}

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser has no canvas");
  return context;
}

/** Selects a field's text and copies it. Returns whether the browser allowed that. @param {string} selector */
export function copyField(selector) {
  /** @type {HTMLInputElement} */ (document.querySelector(selector)).select();
  // `navigator.clipboard` is withheld over plain HTTP, while this works everywhere.
  return document.execCommand("copy");
}
