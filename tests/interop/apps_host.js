// A host made of the MCP Apps package's own bridge, which checks every message against its schema.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

window.attach = async (frame, input, result) => {
  const abilities = { openLinks: {}, serverTools: {}, updateModelContext: { text: {} } };
  const bridge = new AppBridge(null, { name: "Sample host", version: "1" }, abilities);
  bridge.onerror = (error) => console.error(error);
  bridge.oncalltool = (params) => window.rpc("tools/call", params);
  bridge.onsizechange = ({ height }) => (frame.height = height);
  bridge.onopenlink = async ({ url }) => (window.opened = url) && {};
  bridge.onupdatemodelcontext = async ({ content }) => (window.told = content[0].text) && {};
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: input });
    await bridge.sendToolResult(result);
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
};
