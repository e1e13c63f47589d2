import { z } from 'zod';
import { optionalChoice, refused } from '../install-config/values';

// What the cluster's ImageDigestMirrorSet accepts.
const LABEL = '[A-Za-z0-9]+(-+[A-Za-z0-9]+)*';
const FOLDER = '[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*';
const REPOSITORY = `${LABEL}(\\.${LABEL})*(:\\d+)?(/${FOLDER})*`;
const SUBDOMAINS = `\\*(\\.${LABEL})+`;
const REMEDY =
  'Write host[:port][/path], with the path in lower case, and no scheme, tag or last slash.';

// Strict, since a running cluster would get no other key.
const entry = z.strictObject({
  source: z
    .string()
    .regex(new RegExp(`^(${REPOSITORY}|${SUBDOMAINS})$`), REMEDY)
    .describe('The repository that images name.'),
  mirrors: z
    .array(z.string().regex(new RegExp(`^${REPOSITORY}$`), REMEDY))
    .nullish()
    .describe('Repositories to try first, in this order.'),
  sourcePolicy: optionalChoice(['AllowContactingSource', 'NeverContactSource']).describe(
    'Whether nodes may fall back to the source. An install takes it from 4.20 on.',
  ),
});

const olderEntry = entry.extend({
  sourcePolicy: refused('Only imageDigestSources has a policy. Remove it.').describe('Refused.'),
});

export const digestSources = z.array(entry).nullish();
export const contentSources = z.array(olderEntry).nullish();
