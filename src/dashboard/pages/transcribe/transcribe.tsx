import { SegmentedControl, Switch } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { FEATURES, type Feature } from '#server/transcription/types.js';
import { useState } from 'react';
import { useModels } from '../../api/queries.js';
import type { Model } from '../../api/types.js';
import { LanguageSelect } from '../../components/language-select.js';
import { chooseModel, ModelSelect } from '../../components/model-select.js';
import { Page } from '../../components/page.js';
import { Loaded } from '../../components/states.js';
import { Workbench } from '../../components/workbench.js';
import { FileTranscription } from './file-transcription.js';
import { LiveCaptions } from './live-captions.js';

const SWITCHES: Record<Feature, { label: string; description: string }> = {
  denoise: { label: 'Remove noise', description: 'May soften quiet voices' },
  diarize: { label: 'Tell speakers apart', description: 'Labels who said what' },
  language_tags: { label: 'Tag languages', description: 'For speech that changes language' },
};

export default function Transcribe() {
  const [source, setSource] = useState('Recording');
  const models = useModels('stt');
  const sources = (
    <SegmentedControl aria-label="Source" data={['Recording', 'Live captions']} value={source} onChange={setSource} />
  );
  return (
    <Page title="Transcribe" description="Turn a recording, or your microphone, into text." actions={sources}>
      <Loaded query={models}>{(offered) => <Desk models={offered} isLive={source !== 'Recording'} />}</Loaded>
    </Page>
  );
}

function Desk({ models, isLive }: { models: Model[]; isLive: boolean }) {
  const [chosen, choose] = useSetState({
    model: '',
    language: '',
    denoise: false,
    diarize: false,
    language_tags: false,
  });
  const model = chooseModel(models, chosen.model);
  const languages = models.flatMap((each) => each.languages);
  // The default model is not named, which lets the service pass on a language that it lacks.
  const hints = {
    ...(model && !model.default && { model: model.id }),
    ...(chosen.language && { language: chosen.language }),
  };
  const features = FEATURES.filter((feature) => chosen[feature]);

  const settings = (
    <>
      <ModelSelect models={models} value={model} onChange={(id) => choose({ model: id })} />
      <LanguageSelect
        label="Language"
        none="Detect it"
        tags={languages}
        value={chosen.language}
        onChange={(language) => choose({ language })}
      />
      {!isLive &&
        FEATURES.map((feature) => (
          <Switch
            key={feature}
            {...SWITCHES[feature]}
            checked={chosen[feature]}
            onChange={({ target }) => choose({ [feature]: target.checked })}
          />
        ))}
    </>
  );
  return (
    <Workbench settings={settings}>
      {isLive && <LiveCaptions hints={hints} />}
      <FileTranscription
        fields={{ ...hints, ...Object.fromEntries(features.map((name) => [name, 'true'])), word_times: 'true' }}
        isHidden={isLive}
      />
    </Workbench>
  );
}
