import { execaSync } from 'execa';
import { chromium } from 'playwright-core';

/** The Chromium on PATH, kept from calling home. */
export function launchBrowser() {
  return chromium.launch({
    executablePath: execaSync('which', ['chromium']).stdout,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  });
}

/** Opens a tab that can reach only `url`. `troubles` collects other requests, failed ones and script errors. */
export async function openTab(browser, url, options = {}) {
  const tab = await browser.newPage({ baseURL: url, viewport: { width: 1440, height: 900 }, ...options });
  const troubles = [];
  tab.setDefaultTimeout(20_000);
  await tab.route(
    ({ href }) => !`${href}/`.startsWith(url),
    (route) => troubles.push(route.request().url()) && route.abort(),
  );
  tab.on('response', (response) => response.ok() || troubles.push(response.url()));
  tab.on('pageerror', (error) => troubles.push(error.message));
  tab.on('dialog', (dialog) => troubles.push(dialog.message()) && dialog.dismiss());
  return { tab, troubles };
}
