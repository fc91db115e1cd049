// Fills an empty Vendure with the mix's pieces, and writes the ids that they are given.
// Usage: seed.js FOLDER PASSWORD EMAIL...
const fs = require("node:fs");
const path = require("node:path");
const vendure = require("@vendure/core");
const config = require("./config");

const [folder, password, ...emails] = process.argv.slice(2);
const read = (name) => JSON.parse(fs.readFileSync(path.join(folder, "..", name)));
const [pieces, descriptions] = [read("pieces.json"), read("descriptions.json")];
const named = (name, more) => [{ languageCode: "en", name, ...more }];
const ids = { filters: {}, variants: {} };

async function openShop(app) {
  await app.get(vendure.Populator).populateInitialData({
    defaultLanguage: "en",
    defaultZone: "Europe",
    countries: ["IT", "CH"].map((code) => ({ code, name: code, zone: "Europe" })),
    taxRates: [{ name: "Standard", percentage: 22 }],
    shippingMethods: [{ name: "Standard", price: 1500 }],
    paymentMethods: [
      {
        name: "Transfer",
        handler: {
          code: vendure.dummyPaymentHandler.code,
          arguments: [{ name: "automaticSettle", value: "false" }],
        },
      },
    ],
  });
  const context = () => app.get(vendure.RequestContextService).create({ apiType: "admin" });
  const ctx = await context();
  const languages = ["en", "it"];
  await app.get(vendure.GlobalSettingsService).updateSettings(ctx, { availableLanguages: languages });
  await app.get(vendure.ChannelService).update(ctx, {
    id: ctx.channelId,
    availableLanguageCodes: languages,
    defaultCurrencyCode: "EUR",
    availableCurrencyCodes: ["EUR", "CHF"],
    pricesIncludeTax: true,
  });
  return context();
}

async function addFacets(app, ctx) {
  for (const code of Object.keys(pieces[0].filters)) {
    const input = { code, isPrivate: false, translations: named(code) };
    const facet = await app.get(vendure.FacetService).create(ctx, input);
    const values = [...new Set(pieces.flatMap((piece) => piece.filters[code]))];
    ids.filters[code] = {};
    for (const [place, name] of values.entries()) {
      const value = { code: `${code}-${place}`, translations: named(name) };
      ids.filters[code][name] = (await app.get(vendure.FacetValueService).create(ctx, facet, value)).id;
    }
  }
}

/** Returns the ids of a piece's colours and sizes. */
async function addOptions(importer, productId, piece) {
  const options = {};
  for (const kind of ["color", "size"]) {
    const names = [...new Set(piece.variants.map((variant) => variant[kind]))].filter(Boolean);
    if (!names.length) continue;
    const code = `${kind}-${productId}`;
    const productOptionGroupId = await importer.createProductOptionGroup({
      code,
      translations: named(kind),
    });
    for (const [place, name] of names.entries()) {
      const option = { productOptionGroupId, code: `${code}-${place}`, translations: named(name) };
      options[`${kind} ${name}`] = await importer.createProductOption(option);
    }
    await importer.addOptionGroupToProduct(productId, productOptionGroupId);
  }
  return options;
}

async function addPiece(app, ctx, piece) {
  const importer = app.get(vendure.FastImporterService);
  const database = app.get(vendure.TransactionalConnection).rawConnection;
  const file = { source: "picture.jpg", preview: "picture.jpg", mimeType: "image/jpeg" };
  const picture = { ...file, type: "IMAGE", fileSize: 0, channels: [ctx.channel] };
  const assets = Array.from({ length: piece.pictures }, () => new vendure.Asset(picture));
  await database.manager.save(assets);
  const translations = (base) => new vendure.AssetTranslation({ ...named(file.source)[0], base });
  await database.manager.save(assets.map(translations));
  const productId = await importer.createProduct({
    translations: named(piece.name, { slug: piece.slug, description: descriptions[piece.slug] }),
    assetIds: assets.map((asset) => asset.id),
    featuredAssetId: assets[0].id,
    facetValueIds: Object.entries(piece.filters).flatMap(([code, values]) =>
      values.map((value) => ids.filters[code][value]),
    ),
  });
  const options = await addOptions(importer, productId, piece);
  for (const { id, color, size, stock, prices } of piece.variants) {
    const variantId = await importer.createProductVariant({
      productId,
      sku: String(id),
      translations: named(`${piece.name} ${color} ${size}`),
      optionIds: [options[`color ${color}`], options[`size ${size}`]].filter(Boolean),
      price: prices.EUR,
      taxCategoryId: 1,
      stockOnHand: Math.max(stock, 0),
      trackInventory: "TRUE",
    });
    const abroad = { price: prices.CHF, currencyCode: "CHF", channelId: ctx.channelId };
    await database.manager.insert(vendure.ProductVariantPrice, {
      ...abroad,
      variant: { id: variantId },
    });
    ids.variants[id] = [variantId, productId];
  }
}

async function main() {
  const dbConnectionOptions = { ...config.dbConnectionOptions, synchronize: true };
  const app = await vendure.bootstrap({ ...config, dbConnectionOptions });
  const ctx = await openShop(app);
  for (const emailAddress of emails) {
    const member = { emailAddress, firstName: "Sample", lastName: "Shopper" };
    await app.get(vendure.CustomerService).create(ctx, member, password);
  }
  await addFacets(app, ctx);
  await app.get(vendure.FastImporterService).initialize();
  for (const piece of pieces) await addPiece(app, ctx, piece);
  await app.get(vendure.JobQueueService).start();
  const job = await app.get(vendure.SearchService).reindex(ctx);
  let state;
  await job.updates({ timeoutMs: 3_600_000 }).forEach((update) => ({ state } = update));
  if (state !== "COMPLETED") throw new Error(`The search index is ${state}.`);
  fs.writeFileSync(path.join(folder, "ids.json"), JSON.stringify(ids));
  await app.close();
  process.exit();
}

main();
