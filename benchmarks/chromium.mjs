import { execFileSync } from "node:child_process";
import puppeteer from "puppeteer-core";

/** Headless Chromium with WebMCP on: the one on PATH, or AGENTIA_CHROMIUM. */
export function launch() {
  return puppeteer.launch({
    executablePath: process.env.AGENTIA_CHROMIUM || execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: [
      "--enable-features=WebMCP",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--disable-quic",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []), // Chromium has no sandbox for root
    ],
  });
}
