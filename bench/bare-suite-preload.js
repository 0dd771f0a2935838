// Even when it runs bare, the suite must not listen or connect beyond loopback.
import { confineConnecting, confineListening } from '../lib/run/mcp/confine.js';

confineListening(() => {});
confineConnecting({});
