// The game as a Colyseus room, on the default transport. It broadcasts messages, since state
// synchronisation would merge the moves of each 50 ms and answer none of them.

import { defineRoom, defineServer, Room } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Table } from "./game.js";

class Sweep extends Room {
  /** @type {Table} */
  table = new Table({});

  /** @param {{ board: import("./game.js").Board }} options */
  onCreate({ board }) {
    this.table = new Table(board);
    this.patchRate = null;
    this.onMessage("request", (client, request) => {
      const message = this.table.handle(client.userData, request);
      if (message.type === "ok") client.send("event", message);
      else this.broadcast("event", message);
    });
  }

  /** @param {import("@colyseus/core").Client} client @param {{ name: string }} options */
  onJoin(client, { name }) {
    const { news, joined } = this.table.admit(this.roomId, name);
    client.userData = joined.you;
    this.broadcast("event", news, { except: client });
    client.send("event", joined);
  }
}

// The default of 3 seconds drops clients when the server is flat out.
const transport = new WebSocketTransport({ pingInterval: 20_000 });
await defineServer({ transport, greet: false, rooms: { sweep: defineRoom(Sweep) } }).listen(0, "127.0.0.1");

const address = /** @type {import("node:net").AddressInfo} */ (transport.server?.address());
console.log(`listening on http://127.0.0.1:${address.port}`);
