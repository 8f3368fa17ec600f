import { sttSocket, turnsSocket } from './cartesia/stt-sockets.js';
import { ttsSocket } from './cartesia/tts-socket.js';
import { ttsBytes, ttsEvents } from './cartesia/tts.js';
import { accountRoutes } from './native/account.js';
import { adminRoutes } from './native/admin.js';
import { discoveryRoutes } from './native/discovery.js';
import { healthRoutes } from './native/health.js';
import { historyRoutes } from './native/history.js';
import { speechToText } from './native/stt.js';
import { textToSpeech } from './native/tts.js';
import { voiceRoutes } from './native/voices.js';
import { openAiDiscoveryRoutes } from './openai/discovery.js';
import { realtimeSocket } from './openai/realtime.js';
import { createSpeech } from './openai/speech.js';
import { createTranscription, createTranslation } from './openai/transcriptions.js';
import { openApiDocument } from './openapi.js';
import type { Route } from './route.js';

let document: object | undefined;

export const ROUTES: readonly Route[] = [
  textToSpeech,
  speechToText,
  ...discoveryRoutes,
  ...voiceRoutes,
  createSpeech,
  createTranscription,
  createTranslation,
  realtimeSocket,
  ...openAiDiscoveryRoutes,
  ttsBytes,
  ttsEvents,
  ttsSocket,
  sttSocket,
  turnsSocket,
  ...accountRoutes,
  ...historyRoutes,
  ...adminRoutes,
  ...healthRoutes,
  {
    id: 'getOpenApi',
    summary: 'This document',
    method: 'GET',
    path: '/openapi.json',
    isOpen: true,
    media: ['application/json'],
    serve(ctx) {
      ctx.body = document ??= openApiDocument(ROUTES);
    },
  },
];
