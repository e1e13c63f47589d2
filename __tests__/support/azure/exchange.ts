import type { Handler, Request } from '../loopback';

export type Service = 'entra' | 'arm' | 'blob' | 'mirror' | 'installer';

export interface Reply {
  readonly status: number;
  readonly headers?: Record<string, string | number>;
  /** Text and bytes are sent as they are, anything else as JSON. */
  readonly body?: unknown;
  /** Closes the connection half-way through the body. */
  readonly cut?: boolean;
}

/** Thrown to answer with an error in the service's own format. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message = code,
  ) {
    super(message);
  }
}

/** A request, or a run of the installer with its command as `path` and exit code as `status`. */
export interface AzureEvent {
  readonly service: Service;
  readonly method: string;
  readonly host: string;
  readonly path: string;
  readonly query: Record<string, string>;
  readonly body?: unknown;
  readonly byTerraform: boolean;
  /** Missing until answered. */
  status?: number;
}

export interface Match {
  readonly service?: Service;
  readonly method?: string;
  readonly path?: RegExp;
  readonly where?: (event: AzureEvent) => boolean;
  /** Default: once. */
  readonly times?: number;
  /** Lets the request take effect first, so that only its answer is lost. */
  readonly after?: boolean;
}

export interface Failure {
  readonly status: number;
  readonly code?: string;
  readonly retryAfter?: number;
}

/** A function runs for its side effects, and the request goes on once it has finished. */
export type Fault = Failure | 'hang' | 'drop' | ((event: AzureEvent) => unknown);

const USUAL_CODES: Record<number, string> = {
  403: 'AuthorizationFailed',
  404: 'ResourceNotFound',
  409: 'Conflict',
  429: 'TooManyRequests',
  500: 'InternalServerError',
  503: 'ServerBusy',
};

function errorReply({ service, method, path }: AzureEvent, failure: Failure, text?: string): Reply {
  const { status, retryAfter } = failure;
  const isBlob = service === 'blob';
  const usual = isBlob && status === 403 ? 'AuthorizationPermissionMismatch' : USUAL_CODES[status];
  const code = failure.code ?? usual ?? 'BadRequest';
  const message = text ?? (code === 'AuthorizationFailed' ? denial(method, path) : code);
  const headers: Reply['headers'] = retryAfter === undefined ? {} : { 'retry-after': retryAfter };
  if (service === 'entra')
    return { status, headers, body: { error: code, error_description: message } };
  if (!isBlob) return { status, headers, body: { error: { code, message } } };
  return {
    status,
    headers: { ...headers, 'x-ms-error-code': code, 'content-type': 'application/xml' },
    body: `<?xml version="1.0" encoding="utf-8"?><Error><Code>${code}</Code><Message>${message}</Message></Error>`,
  };
}

function denial(method: string, path: string) {
  const type = /.*\/providers\/([^/]+\/[^/]+)/.exec(path)?.[1];
  const verb = { GET: 'read', DELETE: 'delete', POST: 'action' }[method] ?? 'write';
  return `The client does not have authorization to perform action '${type ?? 'Microsoft.Resources/subscriptions/resourcegroups'}/${verb}' over scope '${path}' or the scope is invalid.`;
}

/** Logs every event and applies the faults that tests ask for. */
export class Exchange {
  readonly events: AzureEvent[] = [];
  private readonly hooks = new Set<{
    match: Match;
    fault: Fault;
    hit(e: AzureEvent): void;
    left: number;
  }>();

  constructor(private readonly now: () => number) {}

  intercept(match: Match, fault: Fault) {
    let hit!: (event: AzureEvent) => void;
    const reached = new Promise<AzureEvent>((resolve) => (hit = resolve));
    const times = match.times ?? 1;
    let hits = 0;
    const hook = { match, fault, left: times, hit: (event: AzureEvent) => (hits++, hit(event)) };
    this.hooks.add(hook);
    return {
      reached,
      get hits() {
        return hits;
      },
      remove: () => void this.hooks.delete(hook),
    };
  }

  /** Returns the result of `act`, or the fault that takes its place. */
  async pass<T>(event: AzureEvent, act: () => T | Promise<T>) {
    this.events.push(event);
    const hook = [...this.hooks].find(
      ({ match, left }) =>
        left > 0 &&
        (match.service ?? event.service) === event.service &&
        (match.method ?? event.method) === event.method &&
        (match.path?.test(event.path) ?? true) &&
        (match.where?.(event) ?? true),
    );
    if (!hook) return { result: await act() };
    hook.left -= 1;
    const early = hook.match.after ? { result: await act() } : undefined;
    hook.hit(event);
    if (typeof hook.fault !== 'function') return { fault: hook.fault };
    await hook.fault(event);
    return early ?? { result: await act() };
  }

  handler(service: Service, serve: (request: Request) => Reply | Promise<Reply>): Handler {
    return async (request, response) => {
      const { method, url, headers } = request;
      const isJson = request.body.length > 0 && service === 'arm';
      const event: AzureEvent = {
        service,
        method,
        host: url.hostname,
        path: decodeURIComponent(url.pathname).replace(/\/+/g, '/'),
        query: Object.fromEntries(url.searchParams),
        body: isJson ? JSON.parse(request.body.toString()) : undefined,
        byTerraform: /terraform/i.test(headers['user-agent'] ?? ''),
      };
      const { result, fault } = await this.pass(event, async () => {
        try {
          return await serve(request);
        } catch (error) {
          if (error instanceof Refusal) return errorReply(event, error, error.message);
          throw error;
        }
      });
      if (fault === 'hang') return;
      if (fault === 'drop') return void response.destroy();
      const reply = result ?? errorReply(event, fault!);
      event.status = reply.status;
      const isRaw = typeof reply.body === 'string' || Buffer.isBuffer(reply.body);
      const bytes = Buffer.from(isRaw ? reply.body : (JSON.stringify(reply.body) ?? ''));
      response.writeHead(reply.status, {
        date: new Date(this.now()).toUTCString(),
        'content-length': bytes.length,
        ...(isRaw || bytes.length === 0
          ? {}
          : { 'content-type': 'application/json; charset=utf-8' }),
        ...reply.headers,
      });
      if (reply.cut) response.write(bytes.subarray(0, bytes.length / 2), () => response.destroy());
      else response.end(bytes);
    };
  }
}
