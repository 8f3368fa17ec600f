import { Button } from '@mantine/core';
import { Plus } from 'lucide-react';
import { useVoices } from '../../api/queries.js';
import { usePreviews } from '../../audio/use-previews.js';
import { useDialog } from '../../components/dialogs.js';
import { Page } from '../../components/page.js';
import { Loaded } from '../../components/states.js';
import { CloneDialog } from './clone-dialog.js';
import { Clones } from './clones.js';
import { Library } from './library.js';

export default function Voices() {
  const voices = useVoices();
  const previews = usePreviews();
  const [dialog, open] = useDialog();
  const clone = (
    <Button
      leftSection={<Plus />}
      disabled={!voices.data}
      onClick={() => open((close) => <CloneDialog onClose={close} />)}
    >
      Clone a voice
    </Button>
  );
  return (
    <Page
      title="Voices"
      description="Hear the library, or make a likeness of a speaker from a recording."
      actions={clone}
    >
      <Loaded query={voices}>
        {(all) => (
          <>
            <Clones voices={all.filter(({ kind }) => kind === 'cloned')} previews={previews} />
            <Library voices={all.filter(({ kind }) => kind === 'library')} previews={previews} />
          </>
        )}
      </Loaded>
      {dialog}
    </Page>
  );
}
