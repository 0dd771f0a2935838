import { execaSync } from 'execa';
import { chromium, firefox } from 'playwright-core';

const onPath = (program) => execaSync('which', [program]).stdout;

/** Set `BROWSER=firefox` to run the browser tests in Debian's Firefox. */
export const isFirefox = process.env.BROWSER === 'firefox';

/** The browser on PATH. It can look up no host name. */
export function launchBrowser() {
  if (isFirefox) {
    const firefoxUserPrefs = { 'network.dns.disabled': true, 'network.proxy.type': 0 };
    return firefox.launch({
      channel: 'moz-firefox',
      executablePath: onPath('firefox-esr'),
      firefoxUserPrefs,
    });
  }
  return chromium.launch({
    executablePath: onPath('chromium'),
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
  const tab = await browser.newPage({ baseURL: url, viewport: { width: 1440, height: 900 }, ...options });
  const troubles = [];
  tab.setDefaultTimeout(20_000);
  const isOwn = (href) =>
    /^(?:data|blob):/.test(href) || [url, ...others].some((own) => `${href}/`.startsWith(own));
  tab.on('request', (request) => isOwn(request.url()) || troubles.push(request.url()));
  tab.on('response', (response) => response.ok() || troubles.push(response.url()));
  tab.on('pageerror', (error) => troubles.push(error.message));
  tab.on('dialog', (dialog) => troubles.push(dialog.message()) && dialog.dismiss());
  return { tab, troubles };
}
