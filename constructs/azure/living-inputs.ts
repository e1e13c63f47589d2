import { z } from 'zod';
import { leftOut } from '../core/step-descriptor';
import { clusterRef } from './step-inputs';

const text = z.string();

/** The names of what holds a cluster's credentials, and the masters that may be made anew. */
export const livingInput = z.object({
  credentialsGroup: text,
  installAccount: text,
  issuerAccount: leftOut(text),
  rebuildMasters: z.array(text).readonly(),
  /** The address of the step that fills the install's storage. */
  ignitionStep: text,
});
export type LivingInput = z.output<typeof livingInput>;

export const seenLiving = z.object({
  /** Why a resource must not be created or replaced, by its name in lower case. */
  refusals: z.record(text, text),
  /** What a master that is about to be rebuilt boots from. Otherwise empty. */
  masterIgnition: text,
});
export type SeenLiving = z.output<typeof seenLiving>;

export const settingsInput = z.object({
  cluster: clusterRef,
  /** With the properties to set, by Azure's names. */
  resources: z.array(
    z.object({ id: text, properties: z.record(text, z.union([text, z.boolean()])) }),
  ),
  /** Follows the complaint that Azure has not kept one. */
  advice: leftOut(text),
});
