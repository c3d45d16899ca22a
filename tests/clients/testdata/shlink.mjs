import assert from "node:assert/strict";
import { ShlinkApiClient } from "@shlinkio/shlink-js-sdk";
import { FetchHttpClient } from "@shlinkio/shlink-js-sdk/fetch";
import { NodeHttpClient } from "@shlinkio/shlink-js-sdk/node";
import { base, key, visit } from "./visit.mjs";

const problem = (word) => ({ type: `https://shlink.io/api/error/${word}` });
const shlink = new ShlinkApiClient(new NodeHttpClient(), { baseUrl: base, apiKey: key });
assert.equal((await shlink.health()).status, "pass");

const longUrl = "https://example.com/kept";
const kept = await shlink.createShortUrl({ longUrl, customSlug: "kept", tags: ["a b"], title: "Kept" });
const other = await shlink.createShortUrl({ longUrl: "https://example.com/other", customSlug: "docs/other", tags: ["c"], maxVisits: 3 });
await assert.rejects(shlink.createShortUrl({ longUrl, customSlug: "kept" }), problem("non-unique-slug"));
await assert.rejects(shlink.createShortUrl({ longUrl: "nothing here" }), { ...problem("invalid-data"), invalidElements: ["longUrl"] });
assert.equal((await shlink.createShortUrl({ longUrl, findIfExists: true })).shortCode, "kept");
assert.equal((await shlink.updateShortUrl(other, { maxVisits: null, title: "Other" })).meta.maxVisits, null);
const found = await shlink.listShortUrls({ tags: ["a b", "c"], orderBy: { field: "title", dir: "DESC" }, itemsPerPage: 1, page: "2" });
assert.deepEqual([found.data[0].shortCode, found.pagination.totalItems], ["kept", 2]);

const rule = { longUrl, conditions: [{ type: "device", matchKey: null, matchValue: "android" }] };
await shlink.setShortUrlRedirectRules(other, { redirectRules: [rule] });
assert.deepEqual((await shlink.getShortUrlRedirectRules(other)).redirectRules, [{ ...rule, priority: 1 }]);

await visit(other.shortUrl, async () => (await shlink.getShortUrl(other)).visitsSummary.nonBots);
assert.deepEqual(await shlink.deleteShortUrlVisits(other), { deletedVisits: 1 });
assert.equal(await visit(kept.shortUrl, async () => (await shlink.getShortUrl(kept)).visitsSummary.nonBots), longUrl);
for (const visits of [
  shlink.getShortUrlVisits(kept, { excludeBots: true }),
  shlink.getTagVisits("a b", { excludeBots: false }),
  shlink.getDomainVisits("DEFAULT"),
  shlink.getNonOrphanVisits({ page: 1, itemsPerPage: 5000 }),
]) {
  assert.equal((await visits).data[0].visitedUrl, kept.shortUrl);
}
assert.equal((await shlink.getVisitsOverview()).nonOrphanVisits.total, 1);
assert.deepEqual((await shlink.getOrphanVisits()).data, []);
assert.deepEqual(await shlink.deleteOrphanVisits(), { deletedVisits: 0 });

await shlink.editTag({ oldName: "a b", newName: "d" });
await shlink.deleteTags(["c"]);
assert.deepEqual((await shlink.listTags()).data, ["d"]);
assert.equal((await shlink.tagsStats()).data[0].visitsSummary.total, 1);
assert.deepEqual((await shlink.listDomains()).data.map((domain) => domain.isDefault), [true]);
await assert.rejects(shlink.editDomainRedirects({ domain: "other.example.org", baseUrlRedirect: longUrl }), problem("domain-not-found"));
await assert.rejects(shlink.mercureInfo(), problem("mercure-not-configured"));

const inBrowser = new ShlinkApiClient(new FetchHttpClient(), { baseUrl: base, apiKey: key });
await inBrowser.deleteShortUrl(other);
await assert.rejects(inBrowser.getShortUrl(other), problem("short-url-not-found"));
await assert.rejects(new ShlinkApiClient(new FetchHttpClient(), { baseUrl: base, apiKey: "wrong" }).listTags(), problem("invalid-api-key"));
