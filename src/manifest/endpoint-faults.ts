// What makes an endpoint's settings unusable, whether the manifest or the command line gives them. No message repeats
// a value, which may be a credential.
import type { EndpointSettings } from './types.js';

/** `$NAME` or `${NAME}` in a header's value. */
export const VARIABLE = /\$([A-Za-z_]\w*)|\$\{([A-Za-z_]\w*)\}/g;

/** Each fault completes a sentence that starts with the setting's name. */
export function findEndpointFaults({ url, key_env, headers }: EndpointSettings) {
  const faults: [key: 'url' | 'key_env' | 'headers', fault: string | null][] = [
    ['url', findAddressFault(url)],
    [
      'key_env',
      /^[A-Za-z_]\w*$/.test(key_env ?? '_') ? null : 'takes the name of an environment variable, with no "$"',
    ],
    ...Object.entries(headers).map(([name, value]): ['headers', string | null] => [
      'headers',
      findHeaderFault(name, value),
    ]),
  ];
  return faults.flatMap(([key, fault]) => (fault === null ? [] : { key, fault }));
}

/** A credential in an address would end up in a shell's history, or in git. */
export function findAddressFault(url: string): string | null {
  const parsed = URL.canParse(url) ? new URL(url) : null;
  if (!parsed || !/^https?:$/.test(parsed.protocol))
    return 'must be an http or https address, such as http://127.0.0.1:8080/v1';
  return parsed.username || parsed.password || [...parsed.searchParams.keys()].some((name) => /key|token/i.test(name))
    ? 'must not hold a credential; put that in an environment variable'
    : null;
}

function findHeaderFault(name: string, value: string): string | null {
  if (!/^[\w-]+$/.test(name)) return 'must name each header with letters, digits and "-" alone';
  if (/^(?:host|connection|transfer-encoding|content-(?:length|type|encoding))$/i.test(name))
    return `must not set ${name}, which belongs to the connection`;
  const literal = value.replace(VARIABLE, '');
  if (/\$\{/.test(literal)) return `must write a variable in ${name} as $NAME`;
  if (!/^[ -~]*$/.test(literal)) return `must keep ${name} to one line of ASCII`;
  return literal === value && /auth|key|token$|secret|cookie/i.test(name)
    ? `must not hold the credential for ${name}; put it in an environment variable, and write $NAME`
    : null;
}
