import { decodeConfig, readConfigBytes } from './config-file.ts';

/** Undefined when there is no such file. */
export async function findEnvFile(file: string): Promise<Record<string, string> | undefined> {
  const bytes = await readConfigBytes(file, { maxMegabytes: 0.1 });
  if (!bytes) return undefined;
  const { default: dotenv } = await import('dotenv');
  return dotenv.parse(decodeConfig(file, bytes));
}

/** Empty when there is no such file. */
export async function readEnvFile(file: string): Promise<Record<string, string>> {
  return (await findEnvFile(file)) ?? {};
}
