// Errors whose messages are written for players. No other error's message reaches the screen.

/** @import { Refused } from "../protocol" */
import { sentence } from "../text/words.js";

/** An error whose message is one or more whole sentences. */
export class Failure extends Error {}

export class Unreachable extends Failure {
  constructor() {
    super("The server can't be reached. Check your connection and try again.");
  }
}

/** The server turned a request down. */
export class Refusal extends Failure {
  /** @param {Refused} refused */
  constructor({ code, message }) {
    super(sentence(message));
    this.code = code;
  }
}

/** What to tell the player about an error. @param {unknown} error */
export function explain(error) {
  if (error instanceof Failure) return error.message;
  console.error(error);
  return "Something went wrong. Reload the page and try again.";
}
