// The one state of the page. Actions change it, and the views are drawn from it before the next frame.

/** @import { DailyTop, GameSummary, Placing, PublicRoom, Recording, Statistics, Table } from "../protocol" */
/** @import { Child } from "../lib/dom.js" */
/** @import { BoardChoice } from "../model/board-choice.js" */
/** @import { Game } from "../model/game.js" */
/** @import { invitationTo } from "../model/invitation.js" */
/** @import { Playback } from "../model/playback.js" */
/** @import { RacePlayback } from "../model/race-playback.js" */
/** @import { RoomClient } from "../model/room-client.js" */
/** @import { RulesChoice } from "../model/rules-choice.js" */
/** @import { RoomRoute, Route } from "./route.js" */
/** @import { HeldSeat } from "./seats.js" */
import { loadPreferences } from "./preferences.js";
import { currentRoute } from "./route.js";

/**
 * The form that chooses a board, on the home page or in the New game dialog.
 * @typedef {{ choice?: BoardChoice, error?: string }} BoardForm
 */

/**
 * A line of chat, or without a `name` a note on what happened.
 * @typedef {{ key: number, text: string, name?: string, by?: number }} LogLine
 */

/**
 * The room that the player is in.
 * @typedef {object} Visit
 * @property {RoomClient} client
 * @property {HeldSeat} seat
 * @property {ReturnType<typeof invitationTo>} invitation
 * @property {LogLine[]} log
 * @property {string} draft What is in the chat box.
 * @property {boolean} isFlagging A plain tap or click marks, and doesn't open.
 * @property {string} botStrength
 * @property {boolean} [hidesCells] The wall shows only how far each board has come.
 * @property {number} [nextHost] Whom the host has picked to hand the role to.
 * @property {string} [shownGame] Tells a new board from the same one after a resume.
 * @property {{ player: number, name: string, game: Game }} [rival] After a race, the side whose board is on show.
 * @property {{ recording: string, placing?: Placing, daily?: DailyTop }} [comparison] How the player's finished game compares.
 */

/**
 * The form that carries an identity between devices.
 * @typedef {object} IdentityForm
 * @property {string} code What has been typed.
 * @property {{ code: string, expiresAt: number }} [shared] The code for this browser's identity.
 * @property {number} [gamesAtStake] Present while the player is asked whether to leave this many games behind.
 * @property {boolean} [isBusy]
 * @property {string} [done]
 * @property {string} [error]
 */

/**
 * A question closes by itself once `stillApplies` is false.
 * @typedef {{ kind: "question", title: string, text: string, yes: string, onYes: () => void, stillApplies?: () => boolean }} Question
 */
/** @typedef {BoardForm & { kind: "new game", choice: BoardChoice, rules: RulesChoice, replaces: number }} NewGameDialog */
/** @typedef {{ kind: "settings", awaitsKeyFor?: string, identity: IdentityForm, showsIdentity?: boolean }} SettingsDialog */
/** @typedef {{ kind: "challenge", link: string, isLocal: boolean }} ChallengeDialog */
/** @typedef {Question | NewGameDialog | SettingsDialog | ChallengeDialog | { kind: "table" } | { kind: "help" } | { kind: "qr code" }} Dialog */

/** @typedef {{ tops: DailyTop[], endsAt: number }} DailyBoards A day's leaderboard for each preset. */

/**
 * What the screen that the address names has loaded, and what the player has chosen on it.
 * @typedef {object} Content
 * @property {Statistics} [stats]
 * @property {string} [charted] The figure that the chart of progress shows.
 * @property {DailyBoards} [daily]
 * @property {Recording} [challenge]
 * @property {Table} [table]
 * @property {string} [error] Why the screen's room couldn't be entered.
 */

/**
 * What the page's second script offers the first.
 * @typedef {object} Deferred
 * @property {(route: Route) => Promise<void>} loadScreen
 * @property {() => void} loadLists
 * @property {() => Child} screenView Any screen outside a room. It is nothing while the screen loads.
 * @property {(dialog: Dialog, visit?: Visit) => Child} dialogView
 * @property {(visit: Visit) => Child[]} matchPanels
 * @property {(visit: Visit) => Child} hostControls
 * @property {(visit: Visit) => Child} wallView
 * @property {(visit: Visit) => void} followResults Compares a finished game, and keeps the link to a tournament's table.
 */

export const state = {
  /** Present once the second script has loaded. @type {Deferred | undefined} */
  deferred: undefined,
  route: currentRoute(),
  preferences: loadPreferences(),
  /** What is in the name field while the player types in it. @type {string | undefined} */
  nameDraft: undefined,
  /** How it goes with the room or the screen that the address names, while that is on its way. */
  loading: "",
  /** @type {Content} */
  content: {},
  /** @type {Visit | undefined} */
  visit: undefined,
  /** @type {Playback | RacePlayback | undefined} */
  playback: undefined,
  /** @type {Dialog | undefined} */
  dialog: undefined,
  /** A short message beside the board. */
  notice: "",
  /** The field that was last copied from, and how that went. @type {{ id: string, outcome: string } | undefined} */
  copied: undefined,
  home: {
    /** Why the player is here and not where they were going. */
    error: "",
    /** Whether trying again could get past the error. */
    canRetry: false,
    /** The room that the player last stepped out of without leaving it. @type {RoomRoute | undefined} */
    lastRoom: undefined,
    /** A way into a room has been chosen, and the server hasn't answered. */
    isEntering: false,
    /** The next room. Its board follows the mode until the player chooses one. @type {BoardForm & RulesChoice & { organises: boolean, hasWall: boolean, isPublic: boolean, isOpen: boolean }} */
    setup: {
      mode: "coop",
      lives: "1",
      teams: "0",
      rounds: "0",
      organises: false,
      hasWall: false,
      isPublic: false,
      isOpen: false,
    },
    join: { text: "", error: "" },
    /** Quick play, and joining a public room. */
    strangers: { error: "" },
    /** @type {{ rooms?: PublicRoom[], error?: string }} */
    lobby: {},
    /** Why a recording's file couldn't be played. */
    fileError: "",
    /** The list of games, and the address of the route that it was loaded for. @type {{ path?: string, games?: GameSummary[], hasMore?: boolean, error?: string }} */
    results: {},
  },
};

/** Fires `change` after every change of the state. */
export const changes = new EventTarget();

/** Says that something in the state has changed. */
export const refresh = () => void changes.dispatchEvent(new Event("change"));

/**
 * Sets some fields of a part of the state.
 * @template {object} T
 * @param {T} part
 * @param {Partial<T>} fields
 */
export function change(part, fields) {
  Object.assign(part, fields);
  refresh();
}
