// Everything here is a shortcut: each page and form also works without script.
import "./alias.js";
import "./analytics.js";
import "./bookmarklet.js";
import "./chart.js";
import "./forms.js";
import "./imports.js";
import "./keys.js";
import "./live.js";
import "./passkeys.js";
import "./qr.js";
import "./search.js";
import "./selection.js";
import "./share.js";
import "./time.js";
import "./uploads.js";
import "./waiting.js";
// After uploads.js, which marks a file that is too large before this would send it.
import "./builder.js";
