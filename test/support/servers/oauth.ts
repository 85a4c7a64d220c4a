import { createHash, randomUUID } from 'node:crypto';
import { sendJson, serveHttp, sessionServer } from './http.ts';

/** A server behind OAuth, and its authorization server, whose refresh tokens work once. */
export async function protectedServer(signInPage?: string) {
  const [access, refresh] = [new Set<string>(), new Set<string>()];
  const grants: string[] = [];
  const issuerHeaders: object[] = [];
  let challenge: string | null;
  const issuer = await serveHttp((request, response, body) => {
    issuerHeaders.push(request.headers);
    const { pathname, searchParams } = new URL(request.url!, issuer.url);
    if (pathname === '/register') return sendJson(response, { ...JSON.parse(body), client_id: 'client' }, 201);
    if (pathname === '/authorize') {
      challenge = searchParams.get('code_challenge');
      const location = `${searchParams.get('redirect_uri')}?code=code&state=${searchParams.get('state')}`;
      return response.writeHead(302, { location }).end();
    }
    if (pathname !== '/token') {
      return sendJson(response, {
        issuer: issuer.url,
        authorization_endpoint: signInPage ?? `${issuer.url}/authorize`,
        token_endpoint: `${issuer.url}/token`,
        registration_endpoint: `${issuer.url}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      });
    }
    const form = Object.fromEntries(new URLSearchParams(body));
    const proof = createHash('sha256')
      .update(form.code_verifier ?? '')
      .digest('base64url');
    if (proof !== challenge && !refresh.delete(form.refresh_token!))
      return sendJson(response, { error: 'invalid_grant' }, 400);
    grants.push(form.grant_type!);
    const tokens = { token_type: 'Bearer', access_token: randomUUID(), refresh_token: randomUUID() };
    access.add(tokens.access_token);
    refresh.add(tokens.refresh_token);
    sendJson(response, tokens);
  });
  const { handle, calls } = sessionServer();
  const { url } = await serveHttp((request, response, body) => {
    if (request.url!.includes('.well-known'))
      return sendJson(response, { resource: url, authorization_servers: [issuer.url] });
    if (access.has(request.headers.authorization?.slice(7) ?? '')) return handle(request, response, body);
    response.writeHead(401, { 'www-authenticate': 'Bearer' }).end();
  });
  return { url, access, refresh, grants, calls, issuerHeaders };
}
