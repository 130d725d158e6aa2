// The style sheet's colours, for what is drawn rather than styled.

function read() {
  const style = getComputedStyle(document.documentElement);
  /** @param {string} name */
  const colour = (name) => style.getPropertyValue(`--${name}`).trim();
  return {
    theme: document.documentElement.dataset.theme,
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

export const palette = read();

/** Gives the document a theme, and the palette its colours. @param {"light" | "dark"} theme */
export function setTheme(theme) {
  if (theme === palette.theme) return;
  document.documentElement.dataset.theme = theme;
  Object.assign(palette, read());
}

/** @param {number | null | undefined} colour A member's; watchers and those who left have none. */
export const playerColour = (colour) =>
  colour == null ? palette.quiet : palette.players[colour % palette.players.length];

/**
 * Which of the players' colours a member has.
 * @param {{ members: Map<number, { colour?: number | null }> }} room
 * @param {number | undefined} player
 */
export const colourOf = ({ members }, player) =>
  player === undefined ? undefined : (members.get(player)?.colour ?? undefined);

/** Which of the players' colours stands for a team. @param {number} team */
export const teamColour = (team) => team - 1;
