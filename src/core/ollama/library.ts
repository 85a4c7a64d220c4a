import { fail, toProblem } from '../../protocol/problem.ts';
import type { OllamaClient } from './client.ts';
import { isCloudModel, readModelInfo, type ModelInfo } from './model-info.ts';
import type { InstalledModel } from './wire.ts';

/** How other hosts name a hosted model. */
const OTHER_PROVIDER = /^(openai|anthropic|google|azure)[:/]/i;

/** What is installed in an Ollama. Each model is looked at once for each digest. */
export class ModelLibrary {
  private readonly known = new Map<string, ModelInfo>();

  async all(client: OllamaClient, mostBytes = Infinity): Promise<ModelInfo[]> {
    const installed = (await client.installed()).filter(({ size = 0 }) => size <= mostBytes);
    // One damaged model must not hide the rest.
    const infos = await Promise.all(installed.map((model) => this.describe(client, model).catch(() => [])));
    return infos.flat();
  }

  async find(client: OllamaClient, wanted: string): Promise<ModelInfo> {
    const installed = await client.installed();
    const spellings = [wanted, `${wanted}:latest`].map((name) => name.toLowerCase());
    // Ollama serves a cloud model without listing it.
    const model = installed.find(({ name }) => spellings.includes(name.toLowerCase())) ?? { name: wanted };
    const info = await this.describe(client, model).catch(async (error: unknown) => {
      if (toProblem(error).code !== 'model-not-found') throw error;
      const usable = (await this.all(client)).filter(({ chat }) => chat).map(({ name }) => name);
      const others = usable.slice(0, 5).join(', ');
      if (OTHER_PROVIDER.test(wanted)) {
        const remedy = others ? `Choose one of ${others}.` : 'Get one with "ollama pull".';
        fail('model-unsupported', `Pannier runs Ollama models, and ${wanted} is another provider's.`, remedy);
      }
      const remedy = `Get it with "ollama pull ${wanted}"${others && `, or choose one of ${others}`}.`;
      fail('model-not-found', `The model ${wanted} is not installed.`, remedy);
    });
    if (!info.chat) fail('not-a-chat-model', `${info.name} cannot chat.`, 'Choose another model.');
    return info;
  }

  private async describe(client: OllamaClient, model: InstalledModel): Promise<ModelInfo> {
    const key = `${client.endpoint.url} ${model.name} ${model.digest}`;
    // Even asking about a cloud model can reach Ollama's servers.
    const info =
      this.known.get(key) ?? readModelInfo(model, isCloudModel(model) ? model : await client.show(model.name));
    if (model.digest) this.known.set(key, info);
    return info;
  }
}
