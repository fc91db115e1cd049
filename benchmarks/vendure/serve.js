// Serves the API from that many processes, and runs the job queue in this one: `serve.js WORKERS`.
const cluster = require("node:cluster");
const { bootstrap, bootstrapWorker } = require("@vendure/core");
const config = require("./config");

async function main() {
  if (cluster.isWorker) return bootstrap(config);
  const worker = await bootstrapWorker(config);
  await worker.startJobQueue();
  for (let count = 0; count < Number(process.argv[2]); count++) {
    await new Promise((resolve) => cluster.fork().once("listening", resolve));
  }
  console.log("Ready");
}

main();
