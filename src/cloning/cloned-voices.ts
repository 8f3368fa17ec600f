import type { Blend } from '../engine/types.js';
import { quote, ServiceError } from '../errors.js';
import type { Runtime } from '../runtime/runtime.js';
import type { Store } from '../store/store.js';
import { kokoroVoice } from '../voices/kokoro.js';
import { type ChosenVoice, isCloneId, type ListedVoice, type VoiceSource } from '../voices/types.js';
import { listClones, ownClones } from './clones.js';
import { FAILURES } from './failures.js';

const RETRY_SECONDS = 5;

/** An organisation's own voices. They are read afresh each time, so a deletion by any process holds at once. */
export class ClonedVoices implements VoiceSource {
  constructor(
    private readonly store: Store,
    private readonly runtime: Runtime,
  ) {}

  list(organisationId: string): Promise<ListedVoice[]> {
    return listClones(this.store, organisationId);
  }

  async find(id: string, organisationId: string): Promise<ChosenVoice | undefined> {
    if (!isCloneId(id)) return undefined;
    const query = ownClones(this.store, organisationId).select(['language', 'failure', 'blend']).where('id', '=', id);
    const row = await query.executeTakeFirst();
    if (!row) return undefined;
    const { language, failure, blend } = row;
    if (blend !== null) return kokoroVoice(this.runtime, { id, language, sound: JSON.parse(blend) as Blend });
    if (failure) throw new ServiceError('validation_error', `The voice ${quote(id)} failed. ${FAILURES[failure]}`);
    throw new ServiceError('voice_not_ready', `The voice ${quote(id)} is still enrolling.`, {
      retryAfterSeconds: RETRY_SECONDS,
    });
  }
}
