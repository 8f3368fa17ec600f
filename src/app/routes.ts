import { sttSocket, turnsSocket } from '../adapters/cartesia/stt-sockets.js';
import { ttsSocket } from '../adapters/cartesia/tts-socket.js';
import { ttsBytes, ttsEvents } from '../adapters/cartesia/tts.js';
import { accountRoutes } from '../adapters/native/account.js';
import { adminRoutes } from '../adapters/native/admin.js';
import { authRoutes } from '../adapters/native/auth.js';
import { discoveryRoutes } from '../adapters/native/discovery.js';
import { healthRoutes } from '../adapters/native/health.js';
import { historyRoutes } from '../adapters/native/history.js';
import { memberRoutes } from '../adapters/native/members.js';
import { metricsRoute } from '../adapters/native/metrics.js';
import { operatorRoutes } from '../adapters/native/operator.js';
import { speechToText } from '../adapters/native/stt.js';
import { textToSpeech } from '../adapters/native/tts.js';
import { voiceRoutes } from '../adapters/native/voices.js';
import { openAiDiscoveryRoutes } from '../adapters/openai/discovery.js';
import { realtimeSocket } from '../adapters/openai/realtime.js';
import { createSpeech } from '../adapters/openai/speech.js';
import { createTranscription, createTranslation } from '../adapters/openai/transcriptions.js';
import { openApiDocument } from '../adapters/openapi.js';
import type { Route } from '../adapters/route.js';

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
  ...memberRoutes,
  ...operatorRoutes,
  ...authRoutes,
  ...healthRoutes,
  metricsRoute,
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
