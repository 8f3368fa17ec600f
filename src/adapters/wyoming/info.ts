import type { Caller } from '../../accounts/caller.js';
import { grants } from '../../accounts/keys.js';
import type { Manifest } from '../../models/manifest.js';
import { PACKAGE } from '../../package.js';
import type { Runtime } from '../../runtime/runtime.js';

const artifact = (name: string, description: string, credit = 'Syrinx') => ({
  name,
  description,
  attribution: { name: credit, url: '' },
  installed: true,
  version: PACKAGE.version,
});

/** Those that are installed, with the default first. */
async function recognitionModels(runtime: Runtime): Promise<Manifest[]> {
  const models = (await runtime.offered()).filter(({ task }) => task === 'stt');
  return models.sort((a, b) => Number(b.default) - Number(a.default));
}

export async function readyVoices(runtime: Runtime, { organisationId }: Caller) {
  return (await runtime.voices.list(organisationId)).filter(({ state, kind }) => state === 'ready' && kind !== 'alias');
}

/** What the key's scopes allow. */
export async function describeService(runtime: Runtime, caller: Caller) {
  const program = artifact('syrinx', PACKAGE.description);
  const models = (await recognitionModels(runtime)).map(({ id, name, credit, languages }) => ({
    ...artifact(id, name, credit),
    languages,
  }));
  const voices = (await readyVoices(runtime, caller)).map(({ id, name, model, language }) => ({
    ...artifact(id, `${name} (${id})`, runtime.catalogue.find(model).credit),
    languages: [language],
  }));
  return {
    asr: grants(caller.scopes, 'stt') ? [{ ...program, models }] : [],
    tts: grants(caller.scopes, 'tts') ? [{ ...program, voices, supports_synthesize_streaming: true }] : [],
  };
}
