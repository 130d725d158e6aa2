// This script is part of the document. On a room's link it opens the socket while the rest still loads.
if (location.pathname.includes("/r/")) {
  const address = new URL(`${document.documentElement.dataset.root}v1/ws`, location.href);
  Reflect.set(window, "earlySocket", new WebSocket(address.href.replace("http", "ws")));
}
