// Serves the site under a sub-path, so that an absolute address in it fails.

import { DIST, serve } from "./file-server.js";

const SITE = "/some/where/";
const { origin } = await serve({ [SITE]: DIST }, { port: Number(process.env.HOPLAB_TEST_PORT || 8137) });
console.log(`Serving ${DIST} at ${origin}${SITE}`);
