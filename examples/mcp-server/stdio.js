import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { createFixtureServer } from './server.js';

serveStdio(createFixtureServer);
