// The MCP Apps protocol: JSON-RPC with the host, by postMessage. cards.js follows in one module.

const PROTOCOL = "2026-01-26";
const METHOD_NOT_FOUND = -32601;
const awaited = new Map();
let lastId = 0;

// The host's origin is its own affair, and only the parent frame is ever addressed or heard.
const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

function request(method, params) {
  return new Promise((resolve, reject) => {
    awaited.set(++lastId, { resolve, reject });
    post({ id: lastId, method, params });
  });
}

/** Shake hands, then give each notification to its handler and keep the host told of the height. */
async function connect(handlers) {
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.jsonrpc !== "2.0") return;
    if (!data.method) {
      const waiting = awaited.get(data.id);
      awaited.delete(data.id);
      if (data.error) waiting?.reject(data.error);
      else waiting?.resolve(data.result);
    } else if (data.id === undefined) {
      handlers[data.method]?.(data.params ?? {});
    } else if (["ping", "ui/resource-teardown"].includes(data.method)) {
      post({ id: data.id, result: {} });
    } else {
      post({ id: data.id, error: { code: METHOD_NOT_FOUND, message: "Method not found" } });
    }
  });
  await request("ui/initialize", {
    protocolVersion: PROTOCOL,
    appInfo: { name: "agentia-cards", version: "1" },
    appCapabilities: { availableDisplayModes: ["inline"] },
  });
  post({ method: "ui/notifications/initialized" });
  new ResizeObserver(() => {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    post({ method: "ui/notifications/size-changed", params: { height } });
  }).observe(document.body);
}
