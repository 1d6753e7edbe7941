// `https`: its client, on the same tools as `fetch`.

import { HttpsAgent } from "../internal/http/agent.js";
import { clientModule } from "../internal/http/client.js";

export default clientModule("https", HttpsAgent);
