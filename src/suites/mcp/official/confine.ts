// The suite has no option to keep its mock servers off other interfaces, or its requests from other hosts. So this
// hooks the two places in `node:net` that every server and every connection goes through.
import { BlockList, isIP, Server, Socket } from 'node:net';

export interface Confinement {
  /** The only loopback ports that may be reached. Any, when absent. */
  ports?: number[];
  /** One more host that may be reached: the subject's, in a run with no witness. */
  host?: string;
}

const loopback = new BlockList();
loopback.addSubnet('127.0.0.0', 8);
loopback.addAddress('::1', 'ipv6');

function isLoopback(host: string): boolean {
  return host === 'localhost' || (isIP(host) > 0 && loopback.check(host, isIP(host) === 6 ? 'ipv6' : 'ipv4'));
}

type Bind = (this: Server, address: string | null, port: number, family: number, ...rest: unknown[]) => void;

/** Binds this process's servers to loopback, and calls `onListen` with each. */
export function confineListening(onListen: (server: Server) => void): void {
  // Giving `listen` a host would defer the bind, and the suite reads `address()` at once.
  const prototype = Server.prototype as Server & { _listen2?: Bind };
  const bind = prototype._listen2;
  if (!bind) throw new Error('The suite cannot be confined to loopback on this version of Node.');
  prototype._listen2 = function (address, port, family, ...rest) {
    if (address && isLoopback(address)) bind.call(this, address, port, family, ...rest);
    else bind.call(this, '127.0.0.1', port, 4, ...rest);
    onListen(this);
  };
}

/** Makes this process's connections to anywhere else fail, before any name is looked up. */
export function confineConnecting({ ports, host: subject }: Confinement): void {
  const connect = Socket.prototype.connect as (this: Socket, ...args: unknown[]) => Socket;
  Socket.prototype.connect = function (this: Socket, ...args: unknown[]) {
    // `net.connect` passes its arguments on as one array.
    const [first, second] = args.flat();
    const options =
      typeof first === 'object' ? first : { port: first, host: typeof second === 'string' ? second : '' };
    const { port, host: named } = options as { port?: number | string; host?: string };
    const host = named || 'localhost';
    const isAllowed = host === subject || (isLoopback(host) && (ports?.includes(Number(port)) ?? true));
    if (isAllowed) return connect.apply(this, args);
    Object.assign(this, { connecting: true });
    process.nextTick(() =>
      this.destroy(new Error(`The suite is confined to loopback, and may not reach ${host}:${port}.`)),
    );
    return this;
  };
}
