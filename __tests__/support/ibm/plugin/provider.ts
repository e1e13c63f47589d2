import { API_KEY } from '../cloud/catalogue';
import type { Cloud } from '../cloud/cloud';
import { DATA_SOURCES, PROVIDER_RULES, RESOURCES } from '../resources';
import { requireAccessTags } from '../resources/tags';
import { afterApply, plan } from './plan';
import type { Call, Message } from './protocol';
import { ResourceData, type Context } from './resource';
import { SCHEMA, WIRE_SCHEMAS } from './schema';
import { ERROR, validate } from './validate';
import { pack, unpack, type Values } from './values';

export const failure = (error: unknown) => [{ severity: ERROR, summary: (error as Error).message }];

const resourceOf = (type: string) => ({ ...SCHEMA.resource_schemas[type]!, ...RESOURCES[type]! });
const dataSourceOf = (type: string) => ({
  ...SCHEMA.data_source_schemas[type]!,
  ...DATA_SOURCES[type]!,
});

const RETRIES = 10;
const TRANSIENT = [408, 429, 500, 502, 503, 504];

/** The cloud as the provider's HTTP clients see it: they repeat a call that fails for a while. */
function withRetries(cloud: Cloud) {
  async function attempt(operation: string, retries = RETRIES): Promise<void> {
    await cloud.attempt(operation).catch((error) => {
      if (retries === 0 || !TRANSIENT.includes(error.status)) throw error;
      return attempt(operation, retries - 1);
    });
  }
  return new Proxy(cloud, {
    get: (target, name) => (name === 'attempt' ? attempt : Reflect.get(target, name)),
  });
}

/** The provider's answers to one Terraform process, which started it with `env`. */
export function providerCalls(
  cloud: Cloud,
  env: NodeJS.ProcessEnv,
): Record<Exclude<Call, 'Shutdown'>, (message: Message) => object | Promise<object>> {
  let settings: Values = {};

  // The real provider, too, complains of its credentials only when it needs them.
  function signIn(): Context {
    const key = settings.ibmcloud_api_key ?? env.IC_API_KEY ?? env.IBMCLOUD_API_KEY;
    if (!key) throw new Error('ibmcloud_api_key or iam_token must be provided');
    if (key !== API_KEY) throw new Error('BXNIM0415E: Provided API key could not be found.');
    const region = settings.region ?? env.IC_REGION ?? env.IBMCLOUD_REGION ?? 'us-south';
    return { cloud: withRetries(cloud), region: region as string };
  }

  return {
    GetSchema: () => WIRE_SCHEMAS,
    Stop: () => ({}),
    PrepareProviderConfig: ({ config }) => ({
      state: config,
      diagnostics: validate(SCHEMA.provider.block, PROVIDER_RULES, unpack(config)!),
    }),
    Configure({ config }) {
      settings = unpack(config)!;
      return {};
    },
    ValidateResourceTypeConfig({ type, value }) {
      const { block, rules } = resourceOf(type);
      return { diagnostics: validate(block, rules, unpack(value)!) };
    },
    ValidateDataSourceConfig({ type, value }) {
      const { block, rules } = dataSourceOf(type);
      return { diagnostics: validate(block, rules, unpack(value)!) };
    },
    UpgradeResourceState: ({ type, raw }) => ({
      state: pack(resourceOf(type).block, JSON.parse(Buffer.from(raw.json).toString())),
    }),
    ImportResourceState: ({ type, id }) => ({
      resources: [{ type, value: pack(resourceOf(type).block, { id }) }],
    }),
    async ReadResource({ type, value }) {
      const { block, read } = resourceOf(type);
      const prior = unpack(value)!;
      const data = new ResourceData(block, prior, prior);
      await read(data, signIn());
      return { state: pack(block, data.id ? data.values : null) };
    },
    async ReadDataSource({ type, value }) {
      const { block, rules, read } = dataSourceOf(type);
      const data = new ResourceData(block, null, unpack(value)!);
      data.set({ ...rules.defaults, ...data.given() });
      await read(data, signIn());
      return { state: pack(block, data.values) };
    },
    PlanResourceChange({ type, prior, next }) {
      const { block, rules } = resourceOf(type);
      const proposed = unpack(next);
      if (!proposed) return { state: next, legacy: true };
      const { planned, replace } = plan(block, rules, unpack(prior), proposed);
      if ('access_tags' in planned) requireAccessTags(planned.access_tags, signIn());
      const paths = replace.map((name) => ({ steps: [{ name }] }));
      const state = pack(block, planned);
      // Terraform hands the note of a replacement's new half to its delete, too.
      return {
        state,
        replace: paths,
        note: unpack(prior) ? undefined : state.msgpack,
        legacy: true,
      };
    },
    async ApplyResourceChange(message) {
      const resource = resourceOf(message.type);
      const { block } = resource;
      const [prior, planned] = [unpack(message.prior), unpack(message.next)];
      const data = new ResourceData(block, prior, planned ?? prior!);
      const operation = !planned ? resource.delete : prior ? resource.update! : resource.create;
      let diagnostics: object[] = [];
      try {
        const successor = message.note.length > 0 ? unpack({ msgpack: message.note }) : null;
        await operation(data, { ...signIn(), successor });
        if (!planned) data.set({ id: null });
      } catch (error) {
        diagnostics = failure(error);
      }
      const state = data.id ? afterApply(block, planned ?? prior!, data.values) : null;
      return { state: pack(block, state), diagnostics, legacy: true };
    },
  };
}
