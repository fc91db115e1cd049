// Buys a blouse from a running demo shop through Puppeteer's own WebMCP client.
//   node benchmarks/outside_client.mjs http://127.0.0.1:8000
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { launch } from "./chromium.mjs";

const shop = process.argv[2] ?? "http://127.0.0.1:8000";
const browser = await launch();
const page = await browser.newPage();
const find = (name) => page.webmcp.tools().find((tool) => tool.name === name);

async function call(name, input = {}) {
  for (let tries = 0; !find(name) && tries < 100; tries++) await pause(50);
  assert(find(name), `${name} is not registered`);
  const { status, output, errorText } = await find(name).execute(input);
  assert.equal(status, "Completed", errorText);
  const result = typeof output === "string" ? JSON.parse(output) : output;
  console.log(`${name} ${JSON.stringify(input)}\n  → ${JSON.stringify(result).slice(0, 160)}`);
  assert(result.success, result.message);
  return result;
}

try {
  await page.goto(shop);
  const { products: [{ productId }] } = await call("search_products", { query: "red silk blouse", size: "M" });
  await call("view_product_page", { productId, size: "M" });
  assert(page.url().includes(productId), "the page follows the agent");
  assert(!find("create_order"), "an empty bag cannot be ordered");
  await call("add_to_cart", { productId, size: "M" });
  const { cart } = await call("apply_coupon", { code: "WELCOME10" });

  const [{ order }] = await Promise.all([
    call("create_order", {
      fullName: "Sample Shopper",
      email: "guest@example.com",
      street: "1 Example Street",
      city: "New York",
      state: "NY",
      zipCode: "10001",
      confirmDemoOrder: true,
    }),
    // The shopper's part, which no tool can do.
    page.locator("dialog[open] button::-p-text(Confirm)").click(),
  ]);
  assert.equal(order.total, cart.total);
  assert.deepEqual((await call("get_cart")).cart.lines, []);
  console.log(`Order ${order.orderId} placed for ${order.total} in ${await browser.version()}.`);
} finally {
  await browser.close();
}
