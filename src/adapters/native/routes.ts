import Router from '@koa/router';
import { admitted, authenticate } from '../../server/admit.js';
import type { RequestState, Services } from '../../server/context.js';
import { listModels, listVoices } from './discovery.js';
import { speechToText } from './stt.js';
import { textToSpeech } from './tts.js';

export function nativeRoutes(services: Services): Router<RequestState> {
  const { catalogue } = services.runtime;
  const router = new Router<RequestState>();
  router.post('/v1/tts', admitted(services, textToSpeech));
  router.post('/v1/stt', admitted(services, speechToText));
  router.get('/v1/models', async (ctx) => {
    await authenticate(ctx, services);
    ctx.body = listModels(catalogue);
  });
  router.get('/v1/voices', async (ctx) => {
    await authenticate(ctx, services);
    ctx.body = listVoices(catalogue);
  });
  return router;
}
