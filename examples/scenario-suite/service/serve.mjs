import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** Serves routes such as `POST /holds` on loopback. A route returns `[status, body]`. */
export function serve(routes) {
  const server = createServer(async (request, response) => {
    const [, collection, id] = request.url.split('/');
    const route = routes[`${request.method} /${collection}${id ? '/:id' : ''}`];
    const [status, body] = route
      ? route({
          id,
          headers: request.headers,
          body: await text(request)
            .then(JSON.parse)
            .catch(() => undefined),
        })
      : [404, { code: 'no_such_route' }];
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  server.listen(Number(process.env.PORT ?? 3000), '127.0.0.1');
}
