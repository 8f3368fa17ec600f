"""Drives the Python clients against the service at BASE_URL, and checks the words in what they get. run.js starts it."""

import asyncio
import base64
import io
import os
import re
import sys
import traceback
import wave
from importlib.metadata import version

import aiohttp
import openai
from livekit import rtc
from livekit.agents.stt import SpeechEventType
from livekit.agents.types import USERDATA_TIMED_TRANSCRIPT
from livekit.plugins import cartesia as livekit_cartesia
from livekit.plugins import openai as livekit_openai
from loguru import logger
from pipecat.frames import frames
from pipecat.pipeline.worker import PipelineParams
from pipecat.services.cartesia.stt import CartesiaSTTService
from pipecat.services.cartesia.tts import CartesiaHttpTTSService, CartesiaTTSService
from pipecat.services.cartesia.turns.stt import CartesiaTurnsSTTService
from pipecat.services.openai.stt import OpenAIRealtimeSTTService, OpenAISTTService
from pipecat.services.openai.tts import OpenAITTSService
from pipecat.services.tts_service import TextAggregationMode
from pipecat.tests.utils import SleepFrame, run_test
from wyoming import asr, audio, info, tts
from wyoming.client import AsyncClient

URL, KEY = os.environ["BASE_URL"], os.environ["API_KEY"]
SOCKET_URL = URL.replace("http", "ws", 1)
TTS, STT, VOICE = "kokoro-82m-v1", "parakeet-0.6b-v3", "af_heart"
TEXT = "Your parcel left this morning. It should arrive by noon."
QUESTION = "What is the weather like today?"
RATE = 24000

client = openai.OpenAI(base_url=f"{URL}/v1", api_key=KEY)
CHECKS = []


def check(function):
    CHECKS.append(function)
    return function


def same_words(heard, expected):
    assert re.findall(r"\w+", heard.lower()) == re.findall(r"\w+", expected.lower()), repr(heard)


def as_wav(pcm, rate=RATE):
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, rate, 0, "NONE", ""))
        writer.writeframes(pcm)
    return file.getvalue()


def says(pcm, text, rate=RATE):
    same_words(client.audio.transcriptions.create(model=STT, file=as_wav(pcm, rate)).text, text)


def say(text):
    return client.audio.speech.create(model=TTS, voice=VOICE, input=text, response_format="pcm").content


def pieces(pcm, size=4800):
    return [pcm[start : start + size] for start in range(0, len(pcm), size)]


SPOKEN = say(QUESTION)
WITH_SILENCE = SPOKEN + bytes(2 * RATE)


@check
async def openai_http():
    with client.audio.speech.with_streaming_response.create(
        model=TTS, voice="alloy", input=TEXT, response_format="mp3"
    ) as response:
        mp3 = b"".join(response.iter_bytes())
    verbose = client.audio.transcriptions.create(
        model=STT, file=mp3, response_format="verbose_json", timestamp_granularities=["word", "segment"]
    )
    openai.types.audio.TranscriptionVerbose.model_validate(verbose.to_dict())
    same_words(" ".join(word.word for word in verbose.words), TEXT)
    file = as_wav(SPOKEN)
    assert "-->" in client.audio.transcriptions.create(model=STT, file=file, response_format="srt")
    diarized = client.audio.transcriptions.create(model=STT, file=file, response_format="diarized_json")
    assert diarized.segments[0].speaker == "SPEAKER_00"
    same_words(list(client.audio.transcriptions.create(model=STT, file=file, stream=True))[-1].text, QUESTION)
    same_words(client.audio.translations.create(model="whisper-small-v1", file=file).text, QUESTION)
    assert client.models.retrieve(TTS).id in [model.id for model in client.models.list()]
    try:
        client.audio.speech.create(model="tts-1", voice="alloy", input="Hello.")
        raise AssertionError("tts-1 was accepted")
    except openai.BadRequestError as error:
        assert error.code == "validation_error" and error.request_id


@check
async def openai_realtime():
    realtime = openai.AsyncOpenAI(base_url=f"{URL}/v1", websocket_base_url=f"{SOCKET_URL}/v1", api_key=KEY).realtime
    async with realtime.connect(model=STT) as connection:
        await connection.input_audio_buffer.append(audio=base64.b64encode(WITH_SILENCE).decode())
        async for event in connection:
            if event.type.endswith("completed"):
                return same_words(event.transcript, QUESTION)
    raise AssertionError("no transcript")


def livekit_frames(pcm):
    return [rtc.AudioFrame(piece, RATE, 1, len(piece) // 2) for piece in pieces(pcm)]


async def livekit_audio(stream):
    async with stream:
        return [event.frame async for event in stream]


def pcm_of(audio_frames):
    return b"".join(frame.data.tobytes() for frame in audio_frames)


@check
async def livekit_speaks():
    async with aiohttp.ClientSession() as session:
        cartesia = livekit_cartesia.TTS(base_url=URL, api_key=KEY, model=TTS, voice=VOICE, http_session=session)
        # The second turn has the first one's socket.
        for _ in range(2):
            stream = cartesia.stream()
            stream.push_text(TEXT)
            stream.end_input()
            spoken = await livekit_audio(stream)
            says(pcm_of(spoken), TEXT)
            caption = "".join(word for frame in spoken for word in frame.userdata.get(USERDATA_TIMED_TRANSCRIPT, []))
            assert caption.strip() == TEXT, caption
        says(pcm_of(await livekit_audio(cartesia.synthesize(QUESTION))), QUESTION)
        await cartesia.aclose()
    compatible = livekit_openai.TTS(base_url=f"{URL}/v1", api_key=KEY, model=TTS)
    says(pcm_of(await livekit_audio(compatible.synthesize(QUESTION))), QUESTION)


@check
async def livekit_listens():
    compatible = {"base_url": f"{URL}/v1", "api_key": KEY, "model": STT}
    async with aiohttp.ClientSession() as session:
        cartesia = {"base_url": URL, "api_key": KEY, "http_session": session}
        realtime = livekit_openai.STT(**compatible, use_realtime=True)
        realtime._session = session  # Outside a job there is no other way to give it one.
        # A model whose name starts with ink-whisper makes the plugin choose /stt/websocket.
        for stt in [
            livekit_cartesia.STT(**cartesia, model=STT),
            livekit_cartesia.STT(**cartesia, model="ink-whisper"),
            realtime,
        ]:
            async with stt.stream() as stream:
                for frame in livekit_frames(WITH_SILENCE):
                    stream.push_frame(frame)
                async for event in stream:
                    if event.type == SpeechEventType.FINAL_TRANSCRIPT:
                        break
                same_words(event.alternatives[0].text, QUESTION)
    event = await livekit_openai.STT(**compatible).recognize(livekit_frames(SPOKEN))
    same_words(event.alternatives[0].text, QUESTION)


async def through_pipecat(service, sent, last_kind):
    """Gives the frames that come out of the service. The pipeline ends once one of `last_kind` has."""
    finished = asyncio.Event()
    service.add_event_handler("on_after_push_frame", lambda _, frame: isinstance(frame, last_kind) and finished.set())

    def script():
        yield SleepFrame(0.3)
        yield from sent
        while not finished.is_set():
            yield SleepFrame(0.05)

    parameters = PipelineParams(audio_in_sample_rate=RATE, audio_out_sample_rate=RATE)
    down, up = await run_test(service, frames_to_send=script(), pipeline_params=parameters, start_timeout=20)
    errors = [frame.error for frame in up if isinstance(frame, frames.ErrorFrame)]
    assert not errors, errors
    return down


@check
async def pipecat_speaks():
    def cartesia(kind, **options):
        return kind(api_key=KEY, settings=kind.Settings(model=TTS, voice=VOICE), **options)

    socket = f"{SOCKET_URL}/tts/websocket"
    for service in [
        cartesia(CartesiaTTSService, url=socket),
        cartesia(CartesiaTTSService, url=socket, text_aggregation_mode=TextAggregationMode.TOKEN),
        cartesia(CartesiaHttpTTSService, base_url=URL),
        OpenAITTSService(base_url=f"{URL}/v1", api_key=KEY, settings=OpenAITTSService.Settings(model=TTS)),
    ]:
        tokens = [frames.LLMTextFrame(TEXT[start : start + 5]) for start in range(0, len(TEXT), 5)]
        reply = [frames.LLMFullResponseStartFrame(), *tokens, frames.LLMFullResponseEndFrame()]
        down = await through_pipecat(service, reply, frames.TTSStoppedFrame)
        says(b"".join(frame.audio for frame in down if isinstance(frame, frames.TTSAudioRawFrame)), TEXT)
        same_words(" ".join(frame.text for frame in down if isinstance(frame, frames.TTSTextFrame)), TEXT)


@check
async def pipecat_listens():
    def listener(kind, **options):
        return kind(api_key=KEY, settings=kind.Settings(model=STT), **options)

    for service in [
        listener(CartesiaSTTService, base_url=SOCKET_URL),
        listener(CartesiaTurnsSTTService, url=f"{SOCKET_URL}/stt/turns/websocket"),
        listener(OpenAIRealtimeSTTService, base_url=f"{SOCKET_URL}/v1/realtime"),
        listener(OpenAISTTService, base_url=f"{URL}/v1"),
    ]:
        sound = [frames.InputAudioRawFrame(piece, RATE, 1) for piece in pieces(WITH_SILENCE)]
        speech = [frames.VADUserStartedSpeakingFrame(), *sound, frames.VADUserStoppedSpeakingFrame()]
        down = await through_pipecat(service, speech, frames.TranscriptionFrame)
        same_words(" ".join(frame.text for frame in down if isinstance(frame, frames.TranscriptionFrame)), QUESTION)


async def ask_wyoming(events, last):
    async with AsyncClient.from_uri(os.environ["WYOMING_URL"]) as connection:
        for event in events:
            await connection.write_event(event.event())
        replies = [await connection.read_event()]
        while not last.is_type(replies[-1].type):
            replies.append(await connection.read_event())
        return replies


@check
async def wyoming():
    described = info.Info.from_event((await ask_wyoming([info.Describe()], info.Info))[0])
    assert described.asr[0].models[0].name == STT and described.tts[0].supports_synthesize_streaming
    voice = tts.SynthesizeVoice(name=described.tts[0].voices[0].name)
    whole = tts.Synthesize(TEXT, voice)
    fragments = [tts.SynthesizeChunk(TEXT[start : start + 5]) for start in range(0, len(TEXT), 5)]
    streamed = [tts.SynthesizeStart(voice), *fragments, whole, tts.SynthesizeStop()]
    for events, last in [([whole], audio.AudioStop), (streamed, tts.SynthesizeStopped)]:
        replies = await ask_wyoming(events, last)
        chunks = [audio.AudioChunk.from_event(reply) for reply in replies if audio.AudioChunk.is_type(reply.type)]
        says(b"".join(chunk.audio for chunk in chunks), TEXT, audio.AudioStart.from_event(replies[0]).rate)
    sound = [audio.AudioChunk(RATE, 2, 1, piece) for piece in pieces(SPOKEN)]
    request = [asr.Transcribe(language="en"), audio.AudioStart(RATE, 2, 1), *sound, audio.AudioStop()]
    same_words(asr.Transcript.from_event((await ask_wyoming(request, asr.Transcript))[-1]).text, QUESTION)


async def main(names):
    logger.remove()
    print(", ".join(f"{name} {version(name)}" for name in ["openai", "livekit-agents", "pipecat-ai", "wyoming"]))
    failures = 0
    for function in CHECKS:
        if names and function.__name__ not in names:
            continue
        try:
            await asyncio.wait_for(function(), 90)
            print("ok    ", function.__name__, flush=True)
        except Exception:
            failures += 1
            print("FAILED", function.__name__, traceback.format_exc(), flush=True)
    return 1 if failures else 0


sys.exit(asyncio.run(main(sys.argv[1:])))
