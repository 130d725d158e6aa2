// Starts the page. Input and the server's events call `actions`, which change the `state`, from which
// the `views` and the `board` are drawn. docs/architecture.md describes each folder.
//
// This module's imports are all that a room's first frame needs. The rest starts from deferred.js.

import { followAddress } from "./actions/navigation.js";
import { endVisit } from "./actions/visit.js";
import { guardControls } from "./input/double-click.js";
import { attachKeyboard } from "./input/keyboard.js";
import { attachMouse } from "./input/mouse.js";
import { attachTouch } from "./input/touch.js";
import { addressOf } from "./net/http.js";
import { state } from "./state/store.js";
import { renderInto } from "./views/render.js";

// The address changes as the player moves about, and a relative link would follow it.
document.querySelector('link[rel="icon"]')?.setAttribute("href", addressOf("page/icon.svg"));

renderInto(document.body.appendChild(document.createElement("div")));
guardControls();
attachMouse();
attachTouch();
attachKeyboard();

addEventListener("popstate", followAddress);
// A page in the back/forward cache keeps its sockets open, so the player would seem to be there still.
addEventListener("pagehide", endVisit);
addEventListener("pageshow", ({ persisted }) => persisted && followAddress());
for (const type of ["online", "visibilitychange"]) addEventListener(type, () => state.visit?.client.session.retryNow());

void followAddress();
