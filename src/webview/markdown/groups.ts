/** Blocks, list items and table rows are drawn in groups of this many, so that streaming touches only the last. */
export const GROUP_LENGTH = 30;

export function groupsOf<Item>(items: Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / GROUP_LENGTH) }, (_, group) =>
    items.slice(group * GROUP_LENGTH, (group + 1) * GROUP_LENGTH),
  );
}

/** For `memo`: a group is a new array each time, so its items are compared. */
export function sameGroup<Props extends { items: unknown[] }>(a: Props, b: Props): boolean {
  return (
    a.items.length === b.items.length &&
    a.items.every((item, index) => item === b.items[index]) &&
    Object.entries(a).every(([name, value]) => name === 'items' || value === b[name as keyof Props])
  );
}
