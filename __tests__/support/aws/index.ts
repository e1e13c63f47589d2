import { request as forward, type ServerResponse } from 'node:http';
import { startLoopback, type Handler } from '../loopback';
import { Account, OWN_ACCOUNT } from './account';
import { startMoto } from './moto';

export type { Existing } from './account';

const HOSTS = [
  '*.amazonaws.com',
  '*.us-east-1.amazonaws.com',
  '*.us-gov.amazonaws.com',
  '*.us-gov-east-1.amazonaws.com',
  '*.amazonaws.com.cn',
  '*.cn-north-1.amazonaws.com.cn',
  '*.cn-northwest-1.amazonaws.com.cn',
  '*.endpoints.example.com',
];

export interface AwsEvent {
  readonly host: string;
  readonly action: string;
  readonly signedFor: string;
  readonly accessKey: string;
  readonly body: string;
}

/** An error to answer with, or a function that runs before the request goes on. */
type Fault = { status: number; code: string } | (() => unknown);

function refuse(response: ServerResponse, service: string, status: number, code: string) {
  const error = `<Error><Code>${code}</Code><Message>Refused.</Message></Error>`;
  response.writeHead(status, { 'content-type': 'text/xml' });
  response.end(
    service === 'ec2'
      ? `<Response><Errors>${error}</Errors></Response>`
      : `<ErrorResponse>${error}</ErrorResponse>`,
  );
}

/** moto under AWS's own host names, with a log of requests and faults on demand. */
export async function startAws() {
  const moto = await startMoto();
  const events: AwsEvent[] = [];
  const hooks = new Set<{ action: string; fault: Fault; left: number }>();

  let account: string | undefined;

  const handler: Handler = async ({ method, url, headers, body }, response) => {
    const [, accessKey = '', signedFor = '', service = ''] =
      /Credential=(\w+)\/\d+\/([\w-]+)\/(\w+)/.exec(headers.authorization ?? '') ?? [];
    const route53Read = url.pathname.includes('/tags/') ? 'ListTagsForResource' : 'GetHostedZone';
    const route53Action = method === 'GET' ? route53Read : 'ChangeTagsForResource';
    const action = new URLSearchParams(body.toString()).get('Action') ?? route53Action;
    events.push({ host: url.hostname, action, signedFor, accessKey, body: body.toString() });

    const hook = [...hooks].find((one) => one.action === action && one.left > 0);
    if (hook) {
      hook.left--;
      if (typeof hook.fault === 'function') await hook.fault();
      else return refuse(response, service, hook.fault.status, hook.fault.code);
    }
    const { host, ...rest } = headers;
    if (account) rest['x-moto-account-id'] = account;
    forward(moto.url + url.pathname + url.search, { method, headers: rest }, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers));
    })
      .on('error', () => response.destroy())
      .end(body);
  };
  const loopback = await startLoopback(Object.fromEntries(HOSTS.map((host) => [host, handler])));

  return {
    env: { ...loopback.env, AWS_ACCESS_KEY_ID: 'test', AWS_SECRET_ACCESS_KEY: 'test' },
    loopback,
    events,
    account: (region = 'us-east-1', id = OWN_ACCOUNT) => new Account(moto.url, region, id),
    /** The requests that asked for a change. */
    writes: () =>
      events.filter(
        ({ action, body }) =>
          !/^(Get|List|Describe|Assume)/.test(action) && !body.includes('DryRun=true'),
      ),
    intercept(action: string, fault: Fault, times = 1) {
      const hook = { action, fault, left: times };
      hooks.add(hook);
      return { remove: () => void hooks.delete(hook) };
    },
    /** Makes the credentials those of another account, until `reset`. */
    signInTo: (id: string) => void (account = id),
    /** Forgets the log and the faults, but no resource. */
    reset() {
      events.length = 0;
      hooks.clear();
      account = undefined;
    },
    stop: () => Promise.all([loopback.stop(), moto.stop()]),
  };
}

export type Aws = Awaited<ReturnType<typeof startAws>>;
