import { AudioError } from '../audio/decoder.js';
import { ChildError } from '../children/child.js';
import { EngineError } from '../engine/index.js';
import { ServiceError } from '../errors.js';
import { DownloadError } from '../models/library.js';
import { ScanError } from '../scan/errors.js';
import { StorageError } from '../store/errors.js';
import { InvalidTextError, UnspeakableTextError } from '../text/script.js';

const ANSWER_BY_REASON = {
  malware: { code: 'malware_detected', status: 422 },
  unsupported: { code: 'validation_error', status: 415 },
  unreadable: { code: 'model_rejected', status: 422 },
  damaged: { code: 'model_rejected', status: 422 },
  too_long: { code: 'validation_error', status: 400 },
  too_long_by_header: { code: 'validation_error', status: 413 },
} as const;

/** What a caller is told of any failure. Only the log sees the cause of one that is ours. */
export function toServiceError(cause: unknown): ServiceError {
  if (cause instanceof ServiceError) return cause;
  if (cause instanceof AudioError) {
    const { code, status } = ANSWER_BY_REASON[cause.reason];
    return new ServiceError(code, cause.message, { status, cause: cause.cause });
  }
  if (cause instanceof ScanError) {
    return new ServiceError('service_unavailable', 'The upload could not be scanned for malware.', { cause });
  }
  if (cause instanceof StorageError) {
    return new ServiceError('service_unavailable', cause.message, { cause: cause.cause, retryAfterSeconds: 5 });
  }
  if (cause instanceof DownloadError) {
    return new ServiceError('service_unavailable', 'A model that this request needs could not be downloaded.', {
      cause,
    });
  }
  if (cause instanceof InvalidTextError) return new ServiceError('validation_error', cause.message);
  if (cause instanceof UnspeakableTextError) return new ServiceError('model_rejected', cause.message);
  if (cause instanceof EngineError || cause instanceof ChildError) {
    return new ServiceError('endpoint_unavailable', 'The speech engine failed on this request.', { cause });
  }
  return new ServiceError('internal_error', 'The service failed on this request.', { cause });
}
