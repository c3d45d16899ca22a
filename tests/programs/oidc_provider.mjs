// Runs npm's oidc-provider. Whatever is typed as the login is the address, which is verified unless it begins with "unverified".
import { createServer } from "node:http";
import { pathToFileURL } from "node:url";

const [library, port, callback] = process.argv.slice(2);
const { default: Provider } = await import(pathToFileURL(`${library}/lib/index.js`));
const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "terse", client_secret: "secret", redirect_uris: [callback] }],
  claims: { email: ["email", "email_verified"], profile: ["name"] },
  findAccount: (_, accountId) => ({
    accountId,
    claims: () => ({ sub: accountId, email: accountId, email_verified: !accountId.startsWith("unverified") }),
  }),
});
createServer(provider.callback()).listen(Number(port), "127.0.0.1");
