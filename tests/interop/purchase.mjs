// A whole purchase by the official TypeScript client: node purchase.mjs SHOP CLIENT [elicits]
// It prints what it was told, and stands in for the shopper on the page that it is handed.

const [shop, kind, elicits] = process.argv.slice(2);
const info = { name: "TypeScript sample", version: "1" };
const capabilities = elicits ? { elicitation: { url: {} } } : {};

async function connect() {
  if (kind === "sdk") {
    const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
    const http = await import("@modelcontextprotocol/sdk/client/streamableHttp.js");
    return [new Client(info, { capabilities }), http.StreamableHTTPClientTransport];
  }
  const { Client, StreamableHTTPClientTransport } = await import("@modelcontextprotocol/client");
  const client = new Client(info, { capabilities, versionNegotiation: { mode: kind } });
  if (elicits) {
    client.setRequestHandler("elicitation/create", async ({ params }) => {
      await confirm(params.url, "input_required");
      return { action: "accept" };
    });
  }
  return [client, StreamableHTTPClientTransport];
}

let askedBy;

async function confirm(url, how) {
  if (!url.startsWith(`${shop}/`)) throw new Error(`${url} is not the shop's`);
  askedBy = how;
  const page = await fetch(url);
  const [, token] = (await page.text()).match(/name="csrfmiddlewaretoken" value="(\w+)"/);
  const cookies = page.headers.getSetCookie().map((cookie) => cookie.split(";")[0]);
  await fetch(url, {
    method: "POST",
    headers: { cookie: cookies.join("; ") },
    body: new URLSearchParams({ csrfmiddlewaretoken: token, answer: "confirm" }),
    redirect: "manual",
  });
}

const [client, Transport] = await connect();
const transport = new Transport(new URL(`${shop}/mcp`));
await client.connect(transport);
await client.listTools(); // from here on, the client holds results to their output schemas
const call = async (name, input) =>
  (await client.callTool({ name, arguments: input })).structuredContent;

const { products } = await call("search_products", { query: "silk blouse", size: "M" });
const { cart } = await call("add_to_cart", { productId: products[0].productId, size: "M" });
const order = () =>
  call("create_order", {
    cartId: cart.cartId,
    fullName: "Sample Shopper",
    street: "1 Example Street",
    city: "New York",
    state: "NY",
    zipCode: "10001",
    email: "guest@example.com",
    confirmDemoOrder: true,
  });

try {
  const { approvalUrl } = await order();
  if (approvalUrl) await confirm(approvalUrl, "approvalUrl");
} catch (error) {
  if (error.code !== -32042) throw error;
  await confirm(error.data.elicitations[0].url, "-32042");
}
const orders = [(await order()).order, (await order()).order];
await call("cancel_order", { cartId: cart.cartId, orderId: "NO-SUCH" }); // a failure must fit too
console.log(JSON.stringify({ version: transport.protocolVersion, askedBy, cart, orders }));
await client.close();
