// The style sheet's colours, for what is drawn rather than styled.

export const DARK_SCHEME = matchMedia("(prefers-color-scheme: dark)");

function read() {
  const style = getComputedStyle(document.documentElement);
  /** @param {string} name */
  const colour = (name) => style.getPropertyValue(`--${name}`).trim();
  return {
    board: colour("board"),
    closed: colour("closed"),
    hover: colour("hover"),
    open: colour("open"),
    pressed: colour("pressed"),
    text: colour("text"),
    quiet: colour("quiet"),
    accent: colour("accent"),
    good: colour("good"),
    bad: colour("bad"),
    warning: colour("warning"),
    onWarning: colour("on-warning"),
    numbers: colour("numbers").split(/\s+/),
    players: colour("players").split(/\s+/),
    font: style.fontFamily,
  };
}

export let palette = read();
DARK_SCHEME.addEventListener("change", () => {
  palette = read();
});

/** @param {number | undefined} colour A member's; watchers and those who left have none. */
export const playerColour = (colour) =>
  colour === undefined ? palette.quiet : palette.players[colour % palette.players.length];

/**
 * Gives an element's styles a player's colour, as `--player`.
 * @param {HTMLElement} element
 * @param {number | undefined} colour
 */
export function tint(element, colour) {
  element.style.setProperty("--player", colour === undefined ? null : playerColour(colour));
  return element;
}
