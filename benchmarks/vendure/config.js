// Vendure as its guides set it up for several instances: the cache and the job queue are in Redis.
// Ids stay integers and the HardenPlugin is left out, since both would only add to its times.
const vendure = require("@vendure/core");
const { BullMQJobQueuePlugin } = require("@vendure/job-queue-plugin/package/bullmq");

const { env } = process;
const redis = { host: "127.0.0.1", port: Number(env.PEER_REDIS_PORT) };

module.exports = {
  apiOptions: {
    hostname: "127.0.0.1",
    port: Number(env.PEER_PORT),
    introspection: false,
    cors: false,
    csrfPrevention: true,
  },
  authOptions: {
    cookieOptions: { secret: "for a benchmark on loopback only" },
    superadminCredentials: { identifier: "owner", password: "for a benchmark on loopback only" },
  },
  // No picture is fetched, so an address is all that it needs.
  assetOptions: { assetStorageStrategy: { toAbsoluteUrl: (_, name) => `/assets/${name}` } },
  dbConnectionOptions: { type: "postgres", url: env.PEER_DATABASE_URL },
  paymentOptions: { paymentMethodHandlers: [vendure.dummyPaymentHandler] },
  logger: new vendure.DefaultLogger({ level: vendure.LogLevel.Warn }),
  plugins: [
    vendure.RedisCachePlugin.init({ redisOptions: redis }),
    BullMQJobQueuePlugin.init({ connection: { ...redis, maxRetriesPerRequest: null } }),
    vendure.DefaultSearchPlugin.init({ indexStockStatus: true, indexCurrencyCode: true }),
  ],
};
