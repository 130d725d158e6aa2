// The home page: one button to play, and around it the ways to other people's games.

/** @import { Choose } from "../rules-picker.js" */
import { chosenBoard, chosenRole, createRoom, joinPasted } from "../../actions/home.js";
import { followAddress } from "../../actions/navigation.js";
import { h } from "../../lib/dom.js";
import { rulesOf } from "../../model/rules-choice.js";
import { DAILY } from "../../state/route.js";
import { change, state } from "../../state/store.js";
import { capitalised, describeRules } from "../../text/words.js";
import { boardPicker } from "../board-picker.js";
import { button, checkbox, errorMessage, form, link, textField } from "../controls.js";
import { pageFrame } from "../page-frame.js";
import { contestFields, livesField, modeTiles } from "../rules-picker.js";
import { illustration } from "./illustration.js";
import { lobbyView } from "./lobby.js";
import { pastTablesView } from "./past-tables.js";
import { resultsView } from "./results.js";

export function homeView() {
  const { error, canRetry, lastRoom } = state.home;
  return pageFrame(
    "home",
    Boolean(error) &&
      h(
        "div#home-error.alert",
        { role: "alert" },
        h("p", {}, error),
        canRetry && button("#retry", "Try again", followAddress),
      ),
    lastRoom && link("#return", lastRoom, `◂ Back to your room, ${lastRoom.room}`),
    setupForm(),
    h("div.panels", {}, h("div.column", {}, shortcuts(), joinForm(), pastTablesView(), lobbyView()), resultsView()),
  );
}

const shortcuts = () =>
  h(
    "nav.shortcuts",
    {},
    link("#to-daily.card", DAILY, h("b", {}, "Daily board"), h("span.quiet", {}, "One attempt, the same for everyone")),
    link(
      "#to-stats.card",
      { screen: "stats" },
      h("b", {}, "Your statistics"),
      h("span.quiet", {}, "Best times, streaks and progress"),
    ),
  );

/** What Play will start, so that no folded choice comes as a surprise. */
function describeSetup() {
  const { setup } = state.home;
  const { kind, rows, cols, mines, file, start } = chosenBoard();
  const boards = { custom: `${rows} × ${cols}, ${mines} mines`, file: file?.name ?? "" };
  const board = [kind === "custom" || kind === "file" ? boards[kind] : capitalised(kind)];
  if (kind !== "file" && start === "no_guess") board.push("no guessing");
  const { watch, wall } = chosenRole();
  return [describeRules(rulesOf(setup), board), watch && "you organise", wall && "wall", setup.isPublic && "public"]
    .filter(Boolean)
    .join(" · ");
}

function setupForm() {
  const { setup, isEntering } = state.home;
  const toggle = () => change(setup, { isOpen: !setup.isOpen });
  return form(
    "#setup",
    createRoom,
    h(
      "div",
      {},
      h("h1", {}, "Minesweeper, together"),
      h("p.lead", {}, "Clear a board as a team, race your friends, or duel for the mines. One link lets anyone join."),
      h("button#play.primary", { ariaBusy: `${isEntering}` }, h("b", {}, "Play"), h("span", {}, describeSetup())),
      errorMessage(setup.error),
      button("#toggle-options.link", "Choose the mode and board", toggle, { ariaExpanded: `${setup.isOpen}` }),
    ),
    setup.isOpen ? optionsCard() : illustration(),
  );
}

/** @type {Choose} */
const choose = (fields) => change(state.home.setup, { ...fields, error: "" });

function optionsCard() {
  const { setup } = state.home;
  return h(
    "div#options.card",
    {},
    modeTiles(setup, choose),
    boardPicker(setup, chosenBoard(), setup.mode),
    livesField(setup, choose),
    checkbox("public", "Let strangers find and join the room", setup.isPublic, (isPublic) =>
      change(setup, { isPublic }),
    ),
    setup.mode !== "coop" && groupOptions(),
    // On a narrow screen, the first Play button has scrolled out of view by now.
    h("div.narrow", {}, errorMessage(setup.error), h("button.primary", {}, "Play")),
  );
}

function groupOptions() {
  const { setup } = state.home;
  return h(
    "details#group-options.stack",
    {},
    h("summary", {}, setup.mode === "race" ? "Teams and tournaments" : "Tournaments"),
    contestFields(setup, choose, { canGoOn: false }),
    checkbox("organise", "I'll organise, not play", setup.organises, (organises) => change(setup, { organises })),
    setup.organises &&
      checkbox(
        "wall",
        "Show me every board live, on a wall for a projector. The players are told.",
        setup.hasWall,
        (hasWall) => change(setup, { hasWall }),
      ),
  );
}

function joinForm() {
  const { join } = state.home;
  const props = { placeholder: "Code or link", ariaLabel: "A room's code or link", spellcheck: false };
  return form(
    "#join.card",
    () => joinPasted(false),
    h("h2", {}, "Join a friend"),
    h(
      "div.row",
      {},
      textField("#code-field", join.text, (text) => change(join, { text, error: "" }), props),
      h("button", {}, "Join"),
      button("#watch", "Watch", () => joinPasted(true)),
    ),
    errorMessage(join.error),
  );
}
