import { fail } from '../../protocol/problem.ts';
import { Field, type FieldPath, type Place } from './field.ts';

export async function parseYaml(file: string, text: string, lineAt: (offset: number) => number): Promise<Field> {
  const { isAlias, isMap, isNode, isScalar, parseDocument, visit } = (await import('yaml')).default;
  const document = parseDocument(text, { merge: true, uniqueKeys: false, prettyErrors: false, logLevel: 'silent' });
  const invalid = (cause: string, line?: number): never =>
    fail('config-syntax', `This is not valid YAML: ${cause}.`, 'Check the quotes, and use only plain spaces.', {
      file,
      line,
    });
  // The library's own messages may quote the text.
  const [error] = document.errors;
  if (error) invalid(error.code.toLowerCase().replaceAll('_', ' '), lineAt(error.pos[0]));
  // The library's own check takes quadratic time.
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<string>();
      for (const key of items.map((pair) => pair.key).filter(isScalar)) {
        if (seen.has(String(key.source))) invalid('a key is written twice', lineAt(key.range?.[0] ?? 0));
        seen.add(String(key.source));
      }
    },
  });
  const locate = (path: FieldPath): Place | undefined => {
    const node = document.getIn(path, true);
    if (!isNode(node) || isAlias(node) || !node.range) return undefined;
    const parent = document.getIn(path.slice(0, -1), true);
    const key = isMap(parent) ? parent.items.find((pair) => pair.value === node)?.key : undefined;
    const start = (isScalar(key) && key.range) || node.range;
    return { offset: start[0], source: (isScalar(node) && node.source) || '' };
  };
  try {
    // Through JSON, which refuses a value that contains itself.
    return new Field({ file, locate, lineAt }, JSON.parse(JSON.stringify(document.toJS())));
  } catch {
    return invalid('an alias is unknown, circular or repeated too often');
  }
}
