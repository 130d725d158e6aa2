// The way into a room: by its link, or from the first page.

/** @import { Entry, Mode, Recording } from "./protocol" */
import { byId, find, ROOT } from "./dom.js";
import { attachLists, get } from "./lists.js";
import { forgetToken, identity, ownName, rememberName, rememberSeat, wayBack } from "./memory.js";
import { Picker } from "./picker.js";
import { play } from "./play.js";
import { playBack } from "./playback.js";
import { Refusal, Session } from "./session.js";
import { sentence, typed } from "./words.js";

const offeredName = ownName();
const name = Object.assign(find("#home-name", HTMLInputElement), { value: offeredName });
const picker = new Picker("home-board");
let hasEntered = false;
let hasLists = false;

const chosenMode = () => /** @type {Mode} */ (find('[name="mode"]:checked', HTMLInputElement).value);

/** The code in a link to a room. @param {string} link */
const codeIn = (link) => /\/r\/([^/?#]+)\/?(?:[?#].*)?$/.exec(link)?.[1];

/** @param {string} [fault] */
function showHome(fault) {
  byId("room").hidden = true;
  byId("home").hidden = false;
  Object.assign(byId("home-error"), { hidden: !fault, textContent: fault ? sentence(fault) : "" });
  if (fault) scrollTo(0, 0);
  if (!hasLists) attachLists(join);
  hasLists = true;
}

/** @param {Promise<Recording>} recording */
const showRecording = (recording) =>
  recording.then(playBack).catch((/** @type {Error} */ error) => showHome(error.message));

/**
 * @param {string} room
 * @param {boolean} watch
 */
function linkTo(room, watch) {
  return new URL(`r/${encodeURIComponent(room)}${watch ? "?watch" : ""}`, ROOT);
}

/**
 * Enters by `entry`, unless `resume` leads back to an earlier seat.
 * @param {Entry} entry
 * @param {Entry} [resume]
 */
async function enter(entry, resume) {
  byId("home").inert = true;
  try {
    /** @param {unknown} error */
    function ifSeatIsGone(error) {
      if (!(error instanceof Refusal) || error.code === "overloaded") throw error;
      if (error.code !== "not_allowed" && resume?.type === "resume") forgetToken(resume.token);
      return Session.open(entry);
    }
    takeSeat(
      await (resume ? Session.open(resume).catch(ifSeatIsGone) : Session.open(entry)),
      "watch" in entry && entry.watch,
    );
    if (typed(name) !== offeredName) rememberName(typed(name));
  } catch (error) {
    showHome(error instanceof Error ? error.message : String(error));
  }
  byId("home").inert = false;
}

/**
 * @param {Session} session
 * @param {boolean} watch
 */
function takeSeat(session, watch) {
  const { room } = session.joined;
  const forgetSeat = rememberSeat(session.joined, watch);
  history[codeIn(location.href) ? "replaceState" : "pushState"](null, "", linkTo(room, watch));
  // A room's page is set up once, so a second room gets a fresh one.
  if (hasEntered) return location.reload();
  hasEntered = true;
  document.title = `Cosweep ${room}`;
  byId("home").hidden = true;
  const view = play(session);
  byId("leave").addEventListener("click", () => {
    if (view.isCompeting(view.you) && !confirm("Leave? You forfeit this match.")) return;
    // A seat that the server can't be told to give up is still there to return to.
    if (session.mention({ type: "leave" })) forgetSeat();
    location.assign(ROOT);
  });
  session.onended = (reason) => {
    forgetSeat();
    showHome(`you are out of room ${room}: ${reason}`);
  };
}

/**
 * @param {string} room
 * @param {boolean} watch
 */
const join = (room, watch) =>
  enter({ type: "join", room, name: typed(name), watch, identity: identity() }, wayBack(room, watch));

byId("create").addEventListener("submit", (event) => {
  event.preventDefault();
  const lives = find('[name="lives"]', HTMLInputElement).valueAsNumber;
  const settings = { mode: chosenMode(), lives, public: find('[name="public"]', HTMLInputElement).checked };
  void enter({ type: "create", name: typed(name), board: picker.board, ...settings, identity: identity() });
});

find(".modes", HTMLElement).addEventListener("change", () => {
  if (!picker.isChosen) picker.show({ rows: 16, cols: 16, mines: chosenMode() === "duel" ? 51 : 40 });
  byId("home-lives").hidden = chosenMode() === "duel";
});

byId("quick").addEventListener("click", () =>
  enter({ type: "quick", name: typed(name), mode: chosenMode(), identity: identity() }),
);

byId("recording-file").addEventListener("change", () => {
  const file = find("#recording-file", HTMLInputElement).files?.[0];
  const unreadable = () => Promise.reject(new Error("that file is no recording"));
  if (file && !hasEntered) void showRecording(file.text().then(JSON.parse).catch(unreadable));
});

byId("join").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = find('[name="code"]', HTMLInputElement).value.trim();
  const watch = event.submitter?.getAttribute("name") === "watch";
  const link = /https?:\/\/[^\s"]+/i.exec(text)?.[0];
  const isElsewhere = link && codeIn(link) && !link.startsWith(ROOT.href);
  if (isElsewhere) location.assign(watch ? `${link.split("?")[0]}?watch` : link);
  else void join(codeIn(link ?? text) ?? text.replace(/[\s-]/g, ""), watch);
});

// Entering a room changes the address, which relative links would follow.
for (const link of [find('[rel="icon"]', HTMLLinkElement), find(".brand", HTMLAnchorElement)]) {
  link.setAttribute("href", link.href);
}

// The page's state belongs to one visit of one address.
addEventListener("popstate", () => location.reload());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

const recorded = /\/g\/([^/]+)$/.exec(location.pathname)?.[1];
const invitedTo = codeIn(location.pathname);
find('[name="code"]', HTMLInputElement).value = invitedTo ?? "";
if (invitedTo) void join(invitedTo, new URLSearchParams(location.search).has("watch"));
else if (recorded) void showRecording(get(`v1/recordings/${recorded}`));
else showHome();
