import type { Cloud } from '../cloud/cloud';
import { typesOf, type Block } from './schema';
import { equivalent, isZero, settled, type Values } from './values';

/** What the provider's schema says beyond types. Paths into nested blocks are dotted. */
export interface Rules {
  readonly replaces?: string[];
  /** Sent at creation; a later edit gives an empty plan. */
  readonly appliedOnce?: string[];
  /** True hides the difference on a resource that exists. */
  readonly hides?: Record<string, (before: unknown, after: unknown, prior: Values) => boolean>;
  readonly defaults?: Values;
  /** Blocks that keep what the cloud has when they are left out. */
  readonly keptBlocks?: string[];
  /** The attributes by which the elements of a set are told apart. */
  readonly identity?: Record<string, string[]>;
  readonly allowed?: Record<string, unknown[]>;
  readonly anyCase?: string[];
  /** A pattern and the greatest length, of a text or of each text in a set. */
  readonly patterns?: Record<string, [RegExp, number]>;
  readonly requires?: Record<string, string[]>;
  readonly conflicts?: Record<string, string[]>;
  readonly atLeastOne?: string[][];
  readonly exactlyOne?: string[];
  readonly notAtCreation?: string[];
}

export interface Context {
  readonly cloud: Cloud;
  /** The provider's region. */
  readonly region: string;
  /** In the delete of a replacement, what was planned to follow. */
  readonly successor?: Values | null;
}

type Operation = (data: ResourceData, context: Context) => Promise<void>;

export interface DataSource {
  readonly rules: Rules;
  readonly read: Operation;
}

export interface Resource extends DataSource {
  readonly create: Operation;
  /** Clears `id` if the resource is gone. */
  readonly read: Operation;
  readonly update?: Operation;
  readonly delete: Operation;
}

/** One resource during an operation. Whatever it holds is saved, even if the operation fails. */
export class ResourceData {
  readonly values: Values;

  constructor(
    private readonly block: Block,
    readonly prior: Values | null,
    next: Values,
  ) {
    this.values = settled(block, next);
  }

  get id() {
    return this.text('id');
  }

  set(values: Values) {
    Object.assign(this.values, structuredClone(values));
  }

  text(name: string) {
    return (this.values[name] ?? '') as string;
  }

  flag(name: string) {
    return Boolean(this.values[name]);
  }

  list<Item = string>(name: string) {
    return (this.values[name] ?? []) as Item[];
  }

  oldList<Item = string>(name: string) {
    return (this.prior?.[name] ?? []) as Item[];
  }

  map(name: string) {
    return { ...(this.values[name] as Record<string, string> | null) };
  }

  changed(...names: string[]) {
    const types = typesOf(this.block);
    return names.some((name) => !equivalent(types[name]!, this.prior?.[name], this.values[name]));
  }

  /** The arguments that have a value. */
  given(): Values {
    return Object.fromEntries(
      Object.entries(this.values).filter(([name, value]) => name !== 'timeouts' && !isZero(value)),
    );
  }
}
