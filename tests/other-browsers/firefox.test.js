import { testFlows } from "./flows.js";
import { drive, start } from "./webdriver.js";

const QUIET = {
  "app.update.disabledForTesting": true,
  "app.normandy.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "toolkit.telemetry.enabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  // The settings above miss some of Firefox's own calls home.
  "network.dns.disabled": true,
  "network.proxy.type": 0,
};

testFlows("firefox", (scheme, downloads) => {
  const saving = { "browser.download.folderList": 2, "browser.download.dir": downloads, "browser.download.alwaysOpenPanel": false };
  const prefs = { ...QUIET, ...saving, "ui.systemUsesDarkTheme": Number(scheme === "dark") };
  const startDriver = (port) => start("geckodriver", ["--host", "127.0.0.1", "--port", port, "--websocket-port", "0"]);
  return drive(startDriver, { "moz:firefoxOptions": { binary: process.env.FIREFOX, args: ["--headless"], prefs } });
});
