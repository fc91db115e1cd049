// Lighthouse on a running demo shop, as a phone, with WebMCP on. Exits 1 if a target is missed.
//   node benchmarks/lighthouse.mjs http://127.0.0.1:8000 [--runs 3] [--page home] [--save DIR]
import { mkdir, writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import lighthouse from "lighthouse";
import { launch } from "./chromium.mjs";

const TARGETS = { "agentic-browsing": 100, accessibility: 100, "best-practices": 100, seo: 100, performance: 95 };
const { values: options, positionals: [shop = "http://127.0.0.1:8000"] } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: "string", default: "3" }, page: { type: "string", multiple: true }, save: { type: "string" } },
});

async function pages() {
  const listing = await (await fetch(new URL("/products/", shop))).text();
  const slugs = [...new Set([...listing.matchAll(/href="\/products\/([\w-]+)\/"/g)].map((match) => match[1]))];
  return {
    home: "/",
    listing: "/products/",
    product: `/products/${slugs[0]}/`,
    compare: `/compare/?ids=${slugs.slice(0, 3)}`,
    fitting: "/fitting/",
  };
}

async function audit(path) {
  const browser = await launch(); // a new profile, so that nothing is cached
  try {
    const flags = { port: Number(new URL(browser.wsEndpoint()).port), onlyCategories: Object.keys(TARGETS) };
    const { lhr } = await lighthouse(new URL(path, shop).href, flags);
    if (lhr.runtimeError) throw new Error(`${path}: ${lhr.runtimeError.message}`);
    return lhr;
  } finally {
    await browser.close();
  }
}

const score = (report, category) => Math.round(report.categories[category].score * 100);

function misses(report) {
  const found = Object.keys(TARGETS).filter((name) => score(report, name) < TARGETS[name]).map((name) => {
    const weak = report.categories[name].auditRefs.filter(({ id, weight }) => weight && report.audits[id].score < 1);
    return `${name}: ${weak.map(({ id }) => `${id} ${report.audits[id].displayValue ?? ""}`.trim()).join(", ")}`;
  });
  // Without WebMCP the tool audits are "not applicable", and the category still scores 100.
  if (!report.audits["webmcp-registered-tools"].details?.items?.length) found.push("Lighthouse saw no tools");
  return found;
}

const problems = [];
console.log(`| page | ${Object.keys(TARGETS).join(" | ")} | LCP | TBT | CLS |\n|${"---|".repeat(9)}`);
for (const [name, path] of Object.entries(await pages())) {
  if (options.page && !options.page.includes(name)) continue;
  const reports = [];
  while (reports.length < Number(options.runs)) reports.push(await audit(path));
  const median = reports.sort((a, b) => score(a, "performance") - score(b, "performance"))[(reports.length - 1) >> 1];
  const metrics = ["largest-contentful-paint", "total-blocking-time", "cumulative-layout-shift"];
  const cells = [...Object.keys(TARGETS).map((c) => score(median, c)), ...metrics.map((id) => median.audits[id].displayValue)];
  console.log(`| ${name} | ${cells.join(" | ")} |`);
  problems.push(...misses(median).map((miss) => `${name}: ${miss}`));
  if (options.save) {
    await mkdir(options.save, { recursive: true });
    await writeFile(`${options.save}/${name}.json`, JSON.stringify(median));
  }
}
for (const problem of problems) console.error(problem);
process.exitCode = problems.length ? 1 : 0;
