import type { App } from '../../app/app.js';
import { isArtifact } from '../../core/artifact.js';
import { explain, type SkillrailError } from '../../core/errors.js';
import type { Json, JsonObject } from '../../core/json.js';
import { withoutMarks } from '../../core/marks/show.js';
import { toUsd } from '../../core/money.js';
import type { InterceptedCall } from '../../gateway/operation.js';
import { untracedFigures } from '../../service/run-document.js';
import type { RunView } from '../../service/run-view.js';

/** All that a case's `expect` can ask about, under the same keys. */
export async function observeRun(
  app: App,
  run: RunView,
  calls: InterceptedCall[],
): Promise<JsonObject> {
  const readable = async (values: JsonObject): Promise<JsonObject> => {
    const entries = Object.entries(values).map(
      async ([name, value]) => [name, await withContent(app, run, value)] as const,
    );
    return Object.fromEntries(await Promise.all(entries));
  };
  // Steps in a `parallel` may call in any order, and are listed as they are written.
  const position = (call: InterceptedCall): number =>
    run.steps.findIndex(({ id }) => id === call.step);
  return {
    status: run.status,
    error: run.error ? withoutMarks(explain(run.error)) : null,
    calls: await Promise.all(
      calls
        .toSorted((a, b) => position(a) - position(b))
        .map(async ({ step, tool, arguments: args }) => ({
          step,
          tool,
          arguments: await readable(args),
        })),
    ),
    outputs: await readable(await app.runs.outputs(run.id)),
    steps: await stepsOf(app, run),
    reply: await readable(Object.fromEntries(run.reply.map(({ name, value }) => [name, value]))),
    untraced: untracedFigures(run).map(({ figure }) => figure),
    private: run.replyTo === 'dm' || run.confidential,
    cost_usd: toUsd(run.spent.cost),
  };
}

/** Observes a request that was refused before it became a run. */
export function observeRefusal(error: SkillrailError): JsonObject {
  const nothing = { calls: [], outputs: {}, steps: {}, reply: {}, untraced: [], cost_usd: 0 };
  return { status: error.code, error: explain(error), ...nothing };
}

async function stepsOf({ store }: App, run: RunView): Promise<JsonObject> {
  const { steps } = await store.runs.load(run.id);
  const entries = run.steps.map(async ({ id, status, error }): Promise<[string, Json]> => {
    const items = steps.get(id)?.finished?.items;
    const how = { status, error: error ? withoutMarks(explain(error)) : null };
    return [id, items ? { ...how, items: await store.blobs.json(items) } : how];
  });
  return Object.fromEntries(await Promise.all(entries));
}

/** A text file gains its `content`, with no BOM and with `\n` line ends, as a test would write it. */
async function withContent(app: App, run: RunView, value: Json): Promise<Json> {
  if (!isArtifact(value) || !value.media_type.startsWith('text/')) return value;
  // A canned answer can name a file that nothing made.
  if (!run.artifacts.some(({ artifact }) => artifact === value.artifact)) return value;
  const text = new TextDecoder().decode(await app.runs.download(value));
  return { ...value, content: text.replaceAll('\r\n', '\n') };
}
