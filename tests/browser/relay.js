// A TCP relay in front of a server, which can delay or lose what either side sends, and break its connections.

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export async function startRelay(serverPort) {
  const links = [];
  const relay = {
    /** "requests" or "answers". */
    loses: "",
    /** New connections are closed at once. */
    isDown: false,
    /** Only new WebSockets are, so that the page can still be loaded. */
    refusesSockets: false,
    /** The first line of each connection. */
    firstLines: [],
    /** Everything takes this long, and a new connection first takes a round trip, as TCP does. */
    oneWayMs: 0,
  };
  const listener = createServer((near) => {
    const far = connect(serverPort, "127.0.0.1").setNoDelay();
    const link = { isSilent: false };
    const handshake = sleep(2 * relay.oneWayMs);
    links.push(link);
    near.setNoDelay().once("data", (data) => {
      const [firstLine] = String(data).split("\r");
      relay.firstLines.push(firstLine);
      if (relay.isDown || (relay.refusesSockets && firstLine.includes("/v1/ws"))) far.destroy();
    });
    for (const [from, to, kind] of [
      [near, far, "requests"],
      [far, near, "answers"],
    ]) {
      const later = (act) =>
        link.isSilent || (relay.oneWayMs ? handshake.then(() => setTimeout(act, relay.oneWayMs)) : act());
      from.on("data", (data) => relay.loses === kind || later(() => to.write(data)));
      from.on("close", () => later(() => to.destroy())).on("error", () => {});
    }
    link.destroy = () => [near, far].map((socket) => socket.destroy());
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  relay.port = listener.address().port;
  /** The present connections stay open and carry nothing more. New ones work. */
  relay.silence = () => {
    for (const link of links) link.isSilent = true;
  };
  relay.cut = () => {
    for (const link of links.splice(0)) link.destroy();
    relay.loses = "";
  };
  relay.close = () => {
    relay.cut();
    listener.close();
  };
  return relay;
}
