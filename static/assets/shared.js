// The script of a shared statistics page. It sets no cookie, so the reader's zone goes in the address.
import { replaceReport } from "./analytics.js";
import "./chart.js";

const address = new URL(location.href);
if (!address.searchParams.has("tz")) {
  address.searchParams.set("tz", Intl.DateTimeFormat().resolvedOptions().timeZone);
  // The page stays in UTC if the server does not know the zone.
  replaceReport(address.href).then((replaced) => replaced && history.replaceState(null, "", address));
}
