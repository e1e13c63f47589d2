import Ajv from 'ajv';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ruleFor } from '../../config/fields';
import { KIND_NAMES, kindNamed } from '../../config/kinds';
import { clusterJsonSchema, toJsonSchema } from '../../scripts/dev/json-schema';
import { referenceFiles, schemaFields } from '../../scripts/dev/reference-pages';
import { clusterFile, examples } from '../support/synth';
import { REPOSITORY } from '../support/tools';

test.each(Object.entries(referenceFiles()))(
  '%s is what `npm run generate:reference` writes',
  (path, text) => {
    expect(readFileSync(join(REPOSITORY, path), 'utf8')).toBe(text);
  },
);

test.each(KIND_NAMES)('the field table of %s covers every field', (name) => {
  const { schema, fields } = kindNamed(name);
  const leaves = schemaFields(toJsonSchema(schema)).filter(({ isLeaf }) => isLeaf);
  expect(leaves.length).toBeGreaterThan(5);
  expect(leaves.map(({ path }) => path).filter((path) => !ruleFor(fields, path))).toEqual([]);
});

describe("the editors' schema", () => {
  const accepts = new Ajv({ strict: false, validateFormats: false }).compile(clusterJsonSchema());

  test.each(['clusters/ibm-roks.yaml', 'clusters/azure-upi.yaml', ...examples()])(
    'accepts %s',
    (path) => {
      accepts(clusterFile(path));
      expect(accepts.errors).toBeNull();
    },
  );

  test('marks an unknown key', () => {
    expect(accepts({ ...clusterFile('clusters/ibm-roks.yaml'), regoin: 'eu-de' })).toBe(false);
  });
});
