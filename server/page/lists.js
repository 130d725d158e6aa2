// The first page's lists: public rooms, leaderboards and one's own games.

/** @import { GameSummary, Page, PublicRoom } from "./protocol" */
import { byId, find, make, ROOT, setText } from "./dom.js";
import { identity } from "./memory.js";
import { describeDetails, describeOutcome } from "./results.js";
import { ask, Refusal } from "./session.js";
import { capitalised, count, describeGame, figures, isolated, sentence } from "./words.js";

const REFRESH_MS = 4000;

/** What the server has at a path, or its refusal. @param {string} path */
export async function get(path) {
  const response = await fetch(new URL(path, ROOT));
  if (!response.headers.get("content-type")?.includes("json")) throw new Error("the server has no such thing");
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer);
  return answer;
}

/** @param {(room: string, watch: boolean) => void} join */
export function attachLists(join) {
  let shownRooms = "";
  async function refreshRooms() {
    if (byId("home").hidden || document.hidden) return;
    /** @type {Page<PublicRoom> | undefined} */
    const page = await get("v1/rooms").catch(() => undefined);
    // An unchanged list keeps the focus that is in it.
    if (!page || shownRooms === JSON.stringify(page)) return;
    shownRooms = JSON.stringify(page);
    byId("lobby").replaceChildren(...page.entries.map((room) => roomEntry(room, join)));
    setText("lobby-note", page.entries.length > 0 ? "" : "No room is public just now. Quick play opens one.");
  }
  setInterval(refreshRooms, REFRESH_MS);
  void refreshRooms();

  let [page, asked] = [1, 0];
  /** @param {number} wanted */
  async function showResults(wanted) {
    const turn = ++asked;
    const answer = await results(wanted).catch((/** @type {Error} */ error) => error);
    if (turn !== asked) return;
    const { entries, more } = answer instanceof Error ? { entries: [], more: false } : answer;
    const list = byId("results");
    page = wanted;
    if (page === 1) list.replaceChildren();
    for (const game of entries) list.append(resultEntry(game, list.children.length + 1));
    byId("more").hidden = !more;
    const note = answer instanceof Error ? sentence(answer.message) : "No game is listed here yet.";
    setText("results-note", list.children.length > 0 ? "" : note);
  }
  byId("board-choice").addEventListener("change", () => showResults(1));
  byId("more").addEventListener("click", () => showResults(page + 1));
  void showResults(1);
}

/**
 * @param {number} page
 * @returns {Promise<Page<GameSummary>>}
 */
async function results(page) {
  const [who, level, rule] = ["who", "level", "rule"].map((name) => find(`[name="${name}"]`, HTMLSelectElement));
  level.hidden = rule.hidden = who.value === "own";
  if (who.value !== "own")
    return get(`v1/top?preset=${level.value}&start=${rule.value}&team=${who.value === "team"}&page=${page}`);
  const secret = identity();
  const answer = secret && (await ask({ type: "history", identity: secret, page }));
  if (answer && answer.type === "results") return answer;
  throw new Error("this browser keeps no identity");
}

/**
 * @param {PublicRoom} room
 * @param {(room: string, watch: boolean) => void} join
 */
function roomEntry(room, join) {
  const state = `${count(room.players, "player")}, ${room.status === "playing" ? "playing" : "waiting"}`;
  const about = make("div", "", make("bdi", "", room.host), make("span", "quiet", `${describeGame(room)}; ${state}`));
  const buttons = ["Join", "Watch"].map((label) =>
    Object.assign(make("button", "link", label), { onclick: () => join(room.room, label === "Watch") }),
  );
  return make("li", "", about, ...buttons);
}

/**
 * @param {GameSummary} game
 * @param {number} place
 */
function resultEntry(game, place) {
  const names = game.players.map(({ name, tag }) => isolated(name) + (tag ? `#${tag}` : "")).join(", ");
  const date = new Date(game.finished * 1000).toLocaleDateString();
  const title = game.outcome ? `${capitalised(describeOutcome(game, game))}; ${figures(game)}` : figures(game);
  const about = make("span", "quiet", `${names}; ${date}; ${describeGame(game)}`);
  // A leaderboard's games are all ranked, and have no places.
  const details = game.outcome ? [make("span", "quiet", describeDetails(game))] : [];
  const link = Object.assign(make("a", "", title), { href: new URL(`g/${game.game}`, ROOT) });
  return make("li", "", make("b", "", String(place)), make("div", "", link, about, ...details));
}
