// The game on Bun's native WebSocket server, with a pub/sub topic for each room.

import { Table } from "./game.js";

/** @type {Map<string, Table>} */
const tables = new Map();

const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch(request, server) {
    if (!server.upgrade(request, { data: { room: "", player: 0 } })) return new Response(null, { status: 400 });
  },
  websocket: {
    data: /** @type {{ room: string, player: number, table?: Table }} */ ({}),
    message(socket, text) {
      const request = JSON.parse(text.toString());
      const seat = socket.data;
      if (seat.table) {
        const message = seat.table.handle(seat.player, request);
        if (message.type === "ok") socket.send(JSON.stringify(message));
        else server.publish(seat.room, JSON.stringify(message));
        return;
      }
      seat.room = request.room ?? `room${tables.size}`;
      if (request.type === "create") tables.set(seat.room, new Table(request.board));
      seat.table = tables.get(seat.room);
      if (!seat.table) return socket.close();
      const { news, joined } = seat.table.admit(seat.room, request.name);
      seat.player = joined.you;
      server.publish(seat.room, JSON.stringify(news));
      socket.send(JSON.stringify(joined));
      socket.subscribe(seat.room);
    },
  },
});

console.log(`listening on http://127.0.0.1:${server.port}`);
