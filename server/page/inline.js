// This script is part of the document. While the first script loads, it starts what the address will need
// next: the socket on a room's link, and the deferred script anywhere else.
{
  const root = new URL(document.documentElement.dataset.root ?? "/", location.href).href;
  if (location.pathname.includes("/r/")) {
    Reflect.set(window, "earlySocket", new WebSocket(`${root.replace("http", "ws")}v1/ws`));
  } else {
    const href = `${root}page/deferred.js`;
    document.head.append(Object.assign(document.createElement("link"), { rel: "modulepreload", href }));
  }
}
