import { SkillrailError } from '../../core/errors.js';
import { hasPrivateInputs, isPrivate } from '../views/privacy.js';
import { sourcesOfMessage, sourcesOfRequest, sourcesView } from '../views/sources.js';
import { modalButton } from './modal.js';
import { loadRequest } from './requests.js';

const title = (): string => 'Sources';

export const showRequestSources = modalButton(title, async (context, id, actor) => {
  const props = await loadRequest(context, id, actor);
  const { run, byRequester } = props;
  if (isPrivate(run) && !byRequester) throw forRequesterAlone();
  return sourcesView(run, sourcesOfRequest(props), byRequester || !run.isFromPrivate);
});

export const showSources = modalButton(title, async ({ service }, value, actor) => {
  const [id = '', key = ''] = value.split(' ');
  const { run, message, byRequester } = await service.runs.viewMessage(id, key, actor);
  if (isPrivate(run) && !byRequester) throw forRequesterAlone();
  const isOutside = run.isFromPrivate && message.channel !== run.conversation?.channel;
  const seesInputs = byRequester || !(hasPrivateInputs(run) || isOutside);
  return sourcesView(run, sourcesOfMessage(run, key, message.post), seesInputs);
});

function forRequesterAlone(): SkillrailError {
  return new SkillrailError(
    'denied',
    "This run's data is private, so only its requester can see its sources.",
  );
}
