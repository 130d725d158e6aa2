// The panels that say how a room's match stands.

/** @import { Visit } from "../../state/store.js" */
import { resultCard } from "./result.js";
import { standingsCard } from "./standings.js";

/** @param {Visit} visit */
export const matchPanels = (visit) => [resultCard(visit), standingsCard(visit)];
