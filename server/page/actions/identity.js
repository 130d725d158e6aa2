// Carries a player's identity from one device to another with a short-lived code.

/** @import { IdentityForm } from "../state/store.js" */
import { explain, Failure } from "../net/failure.js";
import { ask } from "../net/socket.js";
import { replaceIdentity } from "../state/earlier-identities.js";
import { requireIdentity } from "../state/identity.js";
import { change, state } from "../state/store.js";
import { count } from "../text/words.js";
import { reloadScreen } from "./screens.js";

/**
 * Takes one step at a time, and shows in the form why a step failed.
 * @param {IdentityForm} form
 * @param {() => Promise<void>} step
 */
async function attempt(form, step) {
  if (form.isBusy) return;
  change(form, { isBusy: true, error: "", done: "", gamesAtStake: undefined });
  const error = await step().then(() => "", explain);
  change(form, { isBusy: false, error });
}

const countOwnGames = async () => (await ask({ type: "stats", identity: requireIdentity() }, "stats")).games;

/** @param {IdentityForm} form */
export const shareIdentity = (form) =>
  attempt(form, async () => {
    const { code, seconds_left } = await ask({ type: "share_identity", identity: requireIdentity() }, "identity_code");
    change(form, { shared: { code, expiresAt: Date.now() + seconds_left * 1000 } });
  });

/**
 * Takes the identity behind the code that was typed. If this browser has games of its own, it asks first.
 * @param {IdentityForm} form
 * @param {{ isConfirmed: boolean }} answer
 */
export const claimIdentity = (form, { isConfirmed }) =>
  attempt(form, async () => {
    if (!form.code.trim()) throw new Failure("Type the code that your other device shows.");
    const games = await countOwnGames();
    if (games > 0 && !isConfirmed) return change(form, { gamesAtStake: games });
    const { identity } = await ask({ type: "claim_identity", code: form.code.trim() }, "identity");
    change(form, { code: "" });
    if (!replaceIdentity(identity, games)) return change(form, { done: "This browser has that record already." });
    // The code is spent and the record is taken, even if its games can't be counted now.
    const size = await countOwnGames().then(
      (taken) => `, which has ${count(taken, "game")}`,
      () => "",
    );
    announce(form, `This browser now shares your other device's record${size}.`);
  });

/**
 * @param {IdentityForm} form
 * @param {string} secret
 */
export const switchBack = (form, secret) =>
  attempt(form, async () => {
    replaceIdentity(secret, await countOwnGames());
    announce(form, "This browser is back on that record.");
  });

/**
 * @param {IdentityForm} form
 * @param {string} news
 */
function announce(form, news) {
  const roomNote = state.visit ? " Games in this room still count for the one that you entered it with." : "";
  change(form, { done: news + roomNote, shared: undefined });
  if (!state.playback) reloadScreen();
}
