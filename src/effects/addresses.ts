// Extracts host names from URLs and network addresses.
import { type EffectRecorder, isComputed } from './recorder.ts';

const URL_AUTHORITY =
  /\b(?:https?|wss?|s?ftps?|ssh|git|s3|gs|tcp|smtps?|postgres(?:ql)?|mysql|rediss?|mongodb(?:\+srv)?|amqps?):\/\/([^\s/?#"'`<>()\\,;|]{1,400})/gi;
const SCP_OR_SOCKET_ADDRESS = /^[\w.-]+@([\w-]+(?:\.[\w-]+)+):|^\/dev\/(?:tcp|udp)\/([^/]+)\//;
const BARE_ADDRESS = /^(?:[^@/\s]+@)?((?:[\p{L}\d-]+\.)+(?:\p{L}{2,}|\d+)|localhost)(?:[:/?]|$)/u;
/** A host name whose last two labels are literal, or one that is literal up to a computed port or path. */
const LITERAL_DOMAIN = /\.[\p{L}\d-]+\.\p{L}+$|^[\p{L}\d.-]+(?:\.[\p{L}\d]+|localhost)(?=[$\uE000\uE003])/u;

/** Returns the host names of the URLs in `text`. A name may contain placeholders. */
export function listUrlHosts(text: string): string[] {
  const authorities = Array.from(text.matchAll(URL_AUTHORITY), ([, authority = '']) => authority);
  const [, scpHost, socketHost] = SCP_OR_SOCKET_ADDRESS.exec(text) ?? [];
  return [...authorities, scpHost ?? socketHost ?? '']
    .map((authority) => authority.slice(authority.lastIndexOf('@') + 1).replace(/:[^\]]*$|\.$/, ''))
    .filter((host) => /[\p{L}\d\uE000]/u.test(host))
    .map((host) => (isComputed(host) ? host : host.toLowerCase()));
}

/** Records the hosts of the URLs in `text`, and returns true if there is one. */
export function recordUrls(text: string, offset: number, recorder: EffectRecorder): boolean {
  const hosts = listUrlHosts(text);
  for (const host of hosts) {
    if (!isComputed(host) || LITERAL_DOMAIN.test(host)) recorder.addEffect('domains', host, offset);
    if (isComputed(host)) recorder.addUnresolved('computed-address', host, offset);
  }
  return hosts.length > 0;
}

/** Records `address`, which is known to be a URL or a host name. */
export function recordAddress(address: string, offset: number, recorder: EffectRecorder): void {
  if (recordUrls(address, offset, recorder)) return;
  const host = BARE_ADDRESS.exec(address)?.[1];
  if (host !== undefined) recorder.addEffect('domains', host.toLowerCase(), offset);
  else if (isComputed(address.split('/', 1).join())) recorder.addUnresolved('computed-address', address, offset);
}
