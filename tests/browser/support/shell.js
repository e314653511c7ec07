// Runs the manual's commands, with the real tools and no network.
import { execFile } from "node:child_process";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { DIST } from "./file-server.js";

const QUIET = { NO_UPDATE_NOTIFIER: "1", ASTRO_TELEMETRY_DISABLED: "1", FORCE_COLOR: "0" };

/** Puts the file that a release has into the site's folder, which is where each recipe starts. */
export const DOWNLOAD = 'npm pack --silent "$DIST"';

/** @param {{ folder: string }} host */
export function environmentOf({ folder }) {
  const tools = [`${folder}/node_modules/.bin`, fileURLToPath(new URL("../../../node_modules/.bin", import.meta.url)), process.env.PATH];
  if (process.env.MKDOCS) tools.unshift(path.dirname(process.env.MKDOCS));
  const npm = { npm_config_offline: "true", npm_config_cache: `${folder}/.npm`, npm_config_update_notifier: "false" };
  return { ...process.env, ...npm, PATH: tools.join(path.delimiter), DIST, ...QUIET };
}

/** Gives all that the script printed, or rejects with it. @param {{ folder: string }} host @param {string} script */
export async function run(host, script) {
  const options = { cwd: host.folder, env: environmentOf(host) };
  const { stdout, stderr } = await promisify(execFile)("sh", ["-ec", script], options).catch((error) => {
    throw new Error(error.message + error.stdout);
  });
  return stdout + stderr;
}
