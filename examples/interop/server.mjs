import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createSecureServer } from 'node:http2';
import { join } from 'node:path';

const { PORT, VERDICTS_OUT } = process.env;
const keyFile = join(VERDICTS_OUT, 'key.pem');
const certFile = join(VERDICTS_OUT, 'cert.pem');

// A new key for each run. The peers trust cert.pem and nothing else.
const selfSigned =
  'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=echo -addext subjectAltName=IP:127.0.0.1';
execFileSync('openssl', [...selfSigned.split(' '), '-keyout', keyFile, '-out', certFile], { stdio: 'pipe' });

const options = {
  key: readFileSync(keyFile),
  cert: readFileSync(certFile),
  minVersion: 'TLSv1.3',
  allowHTTP1: true,
};

// Echoes a request's body. Without one, it answers with the HTTP version in use.
createSecureServer(options, async (request, response) => {
  let bytes = 0;
  for await (const chunk of request) {
    bytes += chunk.length;
    response.write(chunk);
  }
  response.addTrailers({ 'echoed-bytes': bytes });
  response.end(bytes === 0 ? `HTTP/${request.httpVersion}\n` : undefined);
}).listen(Number(PORT), '127.0.0.1');
