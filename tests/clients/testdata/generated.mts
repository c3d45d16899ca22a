import createClient from "openapi-fetch";
import type { paths } from "./terse.mjs";
import { base, key, visit } from "./visit.mjs";

const terse = createClient<paths>({ baseUrl: base, headers: { Authorization: `Bearer ${key}` } });
const params = { path: { code: "kept" } };

const made = await terse.POST("/v1/urls", { body: { long_url: "https://example.com/first", custom_alias: "kept", tags: ["spring"] } });
if (!made.data) throw new Error(made.error.detail);
await terse.PATCH("/v1/urls/{code}", { params, body: { long_url: "https://example.com/kept", title: null } });
const location = await visit(made.data.short_url, async () => (await terse.GET("/v1/urls/{code}/stats", { params })).data?.clicks);
const listed = await terse.GET("/v1/urls", { params: { query: { tag: "spring", status: "active" } } });
if (location !== "https://example.com/kept" || listed.data?.items[0].long_url !== location) throw new Error(`it leads to ${location}`);

// @ts-expect-error The types are not so loose as to take a link with no destination.
const refused = await terse.POST("/v1/urls", { body: { title: "None" } });
if (refused.error?.status !== 422) throw new Error("a link with no destination was made");
