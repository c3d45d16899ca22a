import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { base, key, visit } from "./visit.mjs";

async function connect(key) {
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { Authorization: `Bearer ${key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${base}/v1/mcp`), { requestInit }));
  return client;
}

await assert.rejects(connect("wrong"), { code: 401 });
const client = await connect(key);
// Once it has listed the tools, the client holds each result against its tool's schema.
const untried = new Set((await client.listTools()).tools.map((tool) => tool.name));
async function call(name, args) {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, JSON.stringify(result));
  untried.delete(name);
  return result.structuredContent;
}

const kept = await call("create_link", { long_url: "https://example.com/first", custom_alias: "kept", tags: ["spring"] });
const other = await call("create_link", { long_url: "https://example.com/other", rules: [{ countries: ["DE"], url: "https://example.de" }] });
await call("update_link", { code: "kept", long_url: "https://example.com/kept", preview: { title: "Kept" } });
assert.equal(await visit(kept.short_url, async () => (await call("get_link", { code: "kept" })).clicks), "https://example.com/kept");
assert.deepEqual((await call("list_links", { tag: "spring" })).items.map((link) => link.code), ["kept"]);
assert.equal((await call("get_stats", { code: other.code })).clicks, 0);
assert.deepEqual((await call("get_stats", {})).tags, [{ name: "spring", clicks: 1 }]);
assert.equal((await call("list_clicks", {})).items[0].code, "kept");
assert.equal((await call("list_tags", {})).items[0].links, 1);
assert.deepEqual((await call("list_domains")).items, []);
assert.equal((await call("renew_link", { code: other.code })).status, "active");
await call("delete_link", { code: other.code });
assert.equal((await call("get_account", {})).url_count, 1);
assert.ok((await client.callTool({ name: "get_link", arguments: { code: other.code } })).isError);
assert.deepEqual([...untried], []);
await client.close();
