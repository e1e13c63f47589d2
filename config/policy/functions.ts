// Functions that Kubernetes adds to CEL, under its names.
import {
  celFunc,
  celMethod,
  CelScalar,
  listType,
  mapType,
  type CelList,
  type CelMap,
} from '@bufbuild/cel';
import { compareReleases } from '../upgrade-path';

const { BOOL, DYN, INT, STRING } = CelScalar;

/** The library has no custom types, so a version is a mapping with one key. */
const SEMVER = mapType(STRING, DYN);
const RELEASE_KEY = '@release';

const NUMBER = '(0|[1-9]\\d{0,8})';
const RELEASE = new RegExp(`^${NUMBER}(\\.${NUMBER}){2}(-(ec|rc)\\.${NUMBER})?$`);

/** Drops a "v" and leading zeros, and fills 4.20 up to 4.20.0. */
function normalized(text: string): string {
  const parts = text.replace(/^v/, '').split('.');
  while (parts.length < 3) parts.push('0');
  return parts.map((part) => part.replace(/^0+(?=\d)/, '')).join('.');
}

function isSemver(text: string, normalize = false): boolean {
  return RELEASE.test(normalize ? normalized(text) : text);
}

function semver(text: string, normalize = false): Map<string, string> {
  if (isSemver(text, normalize)) return new Map([[RELEASE_KEY, normalized(text)]]);
  throw new Error(
    isSemver(text, true)
      ? `"${text}" is no full version, so write semver("${text}", true)`
      : `"${text}" is no version, so test it with isSemver(…, true) first`,
  );
}

function releaseOf(version: CelMap): string {
  const release = version.get(RELEASE_KEY);
  if (typeof release !== 'string') throw new Error('a version must come from semver()');
  return release;
}

function order(a: CelMap, b: CelMap): bigint {
  return BigInt(Math.sign(compareReleases(releaseOf(a), releaseOf(b))));
}

function sum(list: CelList): bigint | number {
  const items = [...list];
  if (items.every((item) => typeof item === 'bigint')) return items.reduce((a, b) => a + b, 0n);
  if (items.every((item) => typeof item === 'number')) return items.reduce((a, b) => a + b, 0);
  throw new Error('sum() takes a list of numbers of one type');
}

export const kubernetesFunctions = [
  celFunc('isSemver', [STRING], BOOL, (text) => isSemver(text)),
  celFunc('isSemver', [STRING, BOOL], BOOL, isSemver),
  celFunc('semver', [STRING], DYN, (text) => semver(text)),
  celFunc('semver', [STRING, BOOL], DYN, semver),
  celMethod('compareTo', SEMVER, [SEMVER], INT, function (other) {
    return order(this, other);
  }),
  celMethod('isLessThan', SEMVER, [SEMVER], BOOL, function (other) {
    return order(this, other) < 0;
  }),
  celMethod('isGreaterThan', SEMVER, [SEMVER], BOOL, function (other) {
    return order(this, other) > 0;
  }),
  ...['major', 'minor', 'patch'].map((name, place) =>
    celMethod(name, SEMVER, [], INT, function () {
      return BigInt(releaseOf(this).split(/[.-]/)[place] ?? 0);
    }),
  ),
  celMethod('sum', listType(DYN), [], DYN, function () {
    return sum(this);
  }),
];
