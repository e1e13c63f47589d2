import { fromByteArray, parse, parseCIDR } from 'ipaddr.js';
import type { Resource } from './store';

/** ARM's CheckIPAddressAvailability. Every address of a subnet counts as free. */
export function availability({ properties: { subnets = [] } }: Resource, address: string) {
  const ranges = subnets
    .flatMap(({ properties }) => properties.addressPrefix ?? properties.addressPrefixes ?? [])
    .map((prefix) => parseCIDR(prefix))
    .filter(([first]) => first.kind() === 'ipv4');
  if (ranges.some((range) => parse(address).match(range))) return { available: true };
  const availableIPAddresses = ranges.map(([first]) => {
    const bytes = first.toByteArray();
    return fromByteArray(bytes.with(3, bytes[3]! + 4)).toString();
  });
  return { available: false, availableIPAddresses };
}
