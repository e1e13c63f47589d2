import { isMap, parse, parseDocument, stringify } from 'yaml';

/**
 * YAML for the installer and the cluster. Their reader takes many bare words for switches or
 * numbers, some of which, such as 0X1F, no YAML version does. So all text is quoted.
 */
export function toYaml(value: unknown): string {
  return stringify(value, {
    defaultStringType: 'QUOTE_DOUBLE',
    doubleQuotedAsJSON: true,
    aliasDuplicateObjects: false,
    lineWidth: 0,
  });
}

/** Reads what the installer wrote. Its numbers are decimal, so a bare 1e999 is text. */
export function fromYaml(text: string): unknown {
  return parse(text, {
    customTags: (tags) => tags.filter((tag) => typeof tag === 'string' || !tag.format),
  });
}

/**
 * The objects of a YAML file, each as it was written. Bootstrap reads only the first of a file,
 * and stalls on one that is empty.
 */
export function documentsIn(text: string): string[] {
  return text
    .split(/^(?:---|\.\.\.)(?=\s|$)/m)
    .filter((document) => isMap(parseDocument(document).contents));
}
