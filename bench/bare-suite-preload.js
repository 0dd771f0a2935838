// Even when it runs bare, the suite must not listen or connect beyond loopback.
import { confineConnecting, confineListening } from '../lib/suites/mcp/official/confine.js';

confineListening(() => {});
confineConnecting({});
