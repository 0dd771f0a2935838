import { execaSync } from 'execa';
import { chromium } from 'playwright-core';

/** The Chromium on PATH, or its headless shell, which does the same work in less time. It can look up no host name. */
export function launchBrowser() {
  return chromium.launch({
    executablePath: execaSync('sh', ['-c', 'command -v chromium-headless-shell || command -v chromium'])
      .stdout,
    args: [
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  });
}

/** Opens a tab for the sites at `urls`. `troubles` collects requests for anything else, failed ones and script errors. */
export async function openTab(browser, urls, options = {}) {
  const [url, ...others] = [urls].flat();
  // Browsers give this to every page, and the headless shell does not.
  const permissions = ['clipboard-write'];
  const tab = await browser.newPage({
    baseURL: url,
    permissions,
    viewport: { width: 1440, height: 900 },
    ...options,
  });
  // The headless shell may hold idle callbacks until it next draws, and Starlight's search waits for one.
  await tab.addInitScript('window.requestIdleCallback = (callback) => setTimeout(callback)');
  const troubles = [];
  tab.setDefaultTimeout(60_000);
  const isOwn = (href) =>
    /^(?:data|blob):/.test(href) || [url, ...others].some((own) => `${href}/`.startsWith(own));
  tab.on('request', (request) => isOwn(request.url()) || troubles.push(request.url()));
  tab.on('response', (response) => response.status() < 400 || troubles.push(response.url()));
  tab.on('pageerror', (error) => troubles.push(error.message));
  tab.on('dialog', (dialog) => troubles.push(dialog.message()) && dialog.dismiss());
  return { tab, troubles };
}
