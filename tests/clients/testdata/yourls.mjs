import assert from "node:assert/strict";
import http from "node:http";
import { promisify } from "node:util";
import Yourls from "yourls";
import { base, key, visit } from "./visit.mjs";

// The client takes no port in its address, so Node is told where port 80 is.
const { hostname, port } = new URL(base);
http.globalAgent = new http.Agent({ port });
const client = new Yourls(`http://${hostname}`, key);
const call = (method, ...args) => promisify(client[method]).call(client, ...args);

const kept = await call("vanity", "https://example.com/kept", "kept");
assert.deepEqual([kept.status, new URL(kept.shorturl).pathname, kept.url.keyword], ["success", "/kept", "kept"]);
assert.equal((await call("vanity", "https://example.com/other", "kept")).code, "error:keyword");
const made = await call("shorten", "https://example.com/a?b=c&d=é");
assert.equal((await call("expand", made.shorturl)).longurl, "https://example.com/a?b=c&d=é");
assert.equal((await call("shorten", "https://example.com/a?b=c&d=é")).shorturl, made.shorturl);
assert.equal((await call("expand", "missing")).errorCode, "404");
assert.equal(await visit(kept.shorturl, async () => (await call("urlstats", "kept")).link.clicks), "https://example.com/kept");
assert.deepEqual((await call("dbstats"))["db-stats"], { total_links: 2, total_clicks: 1 });
