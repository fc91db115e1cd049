// The least of an MCP Apps host. tests/interop/ runs the same scenario under the official bridge.
window.attach = async (frame, input, result) => {
  const send = (message) => frame.contentWindow.postMessage({ jsonrpc: "2.0", ...message }, "*");
  const answers = {
    "ui/initialize": () => ({ protocolVersion: "2026-01-26", hostCapabilities: {} }),
    "ui/notifications/initialized": () => {
      send({ method: "ui/notifications/tool-input", params: { arguments: input } });
      send({ method: "ui/notifications/tool-result", params: result });
    },
    "ui/notifications/size-changed": ({ height }) => (frame.height = height),
    "ui/open-link": ({ url }) => (window.opened = url) && {},
    "ui/update-model-context": ({ content }) => (window.told = content[0].text) && {},
    "tools/call": (params) => window.rpc("tools/call", params),
  };
  addEventListener("message", async ({ source, data: { id, method, params } }) => {
    if (source !== frame.contentWindow) return;
    const answer = await answers[method](params);
    if (id) send({ id, result: answer });
  });
};
