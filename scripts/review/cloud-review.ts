import type { Instance } from './instances';

/** What a provider does when an attribute of one resource type is edited. */
export interface AttributeRules {
  /** All other attributes are updated in place. */
  readonly replacing?: readonly string[];
  /** All other attributes count as replacing, so that an unlisted one is never missed. */
  readonly updated?: readonly string[];
  /** Read only at creation. */
  readonly ignored?: readonly string[];
}

/** What `review` knows of a cloud's resource types, whoever added the resources. */
export interface CloudReview {
  readonly providerRules: Readonly<Record<string, AttributeRules>>;
  /** What these resources open to the internet, beyond what constructs declare. `users` are in no cluster. */
  openings?(all: readonly Instance[], users: readonly Instance[]): string[];
}

type Fields = Readonly<Record<string, unknown>>;

/** The edits of a kind's fields that a plan refuses by looking at the running cluster. */
export type Refusals = (before: Fields, after: Fields) => { field: string; remedy: string }[];

/** What the edits of a kind's fields upgrade for good, where no step tells of it. */
export type Upgrades = (before: Fields, after: Fields) => { field: string; effect: string }[];
