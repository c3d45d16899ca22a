export const { TERSE_URL: base, TERSE_KEY: key, BROWSER_AGENT: agent } = process.env;

// Follows a short link as a browser, and waits until clicks gives 1.
export async function visit(shortURL, clicks) {
  const { headers } = await fetch(shortURL, { redirect: "manual", headers: { "User-Agent": agent } });
  for (const deadline = Date.now() + 30_000; (await clicks()) !== 1; ) {
    if (Date.now() > deadline) throw new Error("the click was not counted");
    await new Promise((done) => setTimeout(done, 100));
  }
  return headers.get("Location");
}
