// The part of the settings that shares one record between devices.

/** @import { IdentityForm, SettingsDialog } from "../../state/store.js" */
import { claimIdentity, shareIdentity, switchBack } from "../../actions/identity.js";
import { h } from "../../lib/dom.js";
import { earlierIdentities } from "../../state/earlier-identities.js";
import { change } from "../../state/store.js";
import { clock, count } from "../../text/words.js";
import { button, errorMessage, textField } from "../controls.js";
import { msUntil } from "../countdown.js";

/** @param {SettingsDialog} dialog */
export function identitySection({ identity: form, showsIdentity }) {
  const onmount = (/** @type {HTMLElement} */ section) => showsIdentity && section.scrollIntoView();
  return h(
    "details#identity.stack",
    { open: showsIdentity === true, onmount },
    h("summary", {}, "Your other devices"),
    h(
      "p.quiet",
      {},
      "Your games belong to a secret that this browser keeps. A code copies it to another browser or a terminal, so that both add to one record.",
    ),
    h("h3", {}, "Use this browser's record elsewhere"),
    sharing(form),
    h("h3", {}, "Use another device's record here"),
    claiming(form),
    earlierRecords(form),
    errorMessage(form.error),
    h("p#identity-done.record", { ariaLive: "polite" }, form.done),
  );
}

/** @param {IdentityForm} form */
function sharing(form) {
  const { shared } = form;
  const left = shared ? msUntil(shared.expiresAt) : 0;
  const isLive = shared !== undefined && left > 0;
  const note = isLive
    ? `It works once, for another ${clock(left)}. Whoever enters it can play as you.`
    : shared && "The code has expired.";
  return h(
    "div",
    {},
    h(
      "div.row.spaced",
      {},
      h("p#identity-code", { ariaLive: "polite" }, isLive && shared.code),
      button("#get-code", shared ? "Get a new code" : "Get a code", () => shareIdentity(form)),
    ),
    h("p#code-note.quiet", {}, note),
  );
}

/** @param {IdentityForm} form */
function claiming(form) {
  const claim = () => claimIdentity(form, { isConfirmed: false });
  /** @param {KeyboardEvent} event */
  function onkeydown({ key }) {
    if (key === "Enter") void claim();
  }
  const props = {
    ariaLabel: "The other device's code",
    placeholder: "Its code",
    spellcheck: false,
    maxLength: 40,
    onkeydown,
  };
  const field = textField(
    "#claim-field",
    form.code,
    (code) => change(form, { code, error: "", gamesAtStake: undefined }),
    props,
  );
  return [
    h("div.row", {}, field, button("#claim", "Use the code", claim)),
    form.gamesAtStake !== undefined &&
      h(
        "div#claim-question.alert",
        { role: "alert", onmount: (/** @type {HTMLElement} */ it) => it.scrollIntoView({ block: "nearest" }) },
        h(
          "p",
          {},
          `This browser has a record of its own, with ${count(form.gamesAtStake, "game")}. Records aren't merged, but you can switch back to it here.`,
        ),
        h(
          "div.row",
          {},
          button("#claim-no", "Keep this record", () => change(form, { gamesAtStake: undefined })),
          button("#claim-yes", "Switch", () => claimIdentity(form, { isConfirmed: true })),
        ),
      ),
  ];
}

/** @param {IdentityForm} form */
function earlierRecords(form) {
  const entries = earlierIdentities().map(({ secret, games, leftAt }) => {
    const until = new Date(leftAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    return h(
      "li.row.spaced",
      {},
      `${count(games, "game")}, until ${until}`,
      button(".link", "Switch back", () => switchBack(form, secret)),
    );
  });
  return entries.length > 0 && h("div", {}, h("h3", {}, "Earlier records"), h("ul#earlier-records", {}, entries));
}
