import type { KnownBlock, Option } from '@slack/types';
import type { BlockElement, ControlId } from './protocol.js';

/** Something in a block that a person can press, pick or type into. */
export interface Control extends ControlId {
  block: KnownBlock;
  element: Exclude<BlockElement, { type: 'image' }>;
  /** The control's visible name: its field's label, its text or its placeholder. */
  label: string;
}

export function controlsOf(blocks: readonly KnownBlock[]): Control[] {
  return blocks.flatMap((block) =>
    elementsOf(block)
      .filter((element) => element.type !== 'image')
      .map((element) => ({
        block,
        element,
        blockId: block.block_id ?? '',
        actionId: 'action_id' in element ? (element.action_id ?? '') : '',
        label: labelOf(block, element),
      })),
  );
}

export function optionsOf({ element }: Control): Option[] {
  if ('option_groups' in element && element.option_groups) {
    return element.option_groups.flatMap((group) => group.options);
  }
  return 'options' in element ? (element.options ?? []) : [];
}

export function initialOptionsOf({ element }: Control): Option[] {
  if ('initial_option' in element && element.initial_option) return [element.initial_option];
  return 'initial_options' in element ? (element.initial_options ?? []) : [];
}

function elementsOf(block: KnownBlock): BlockElement[] {
  if (block.type === 'actions') return block.elements;
  if (block.type === 'input') return [block.element];
  return block.type === 'section' && block.accessory ? [block.accessory] : [];
}

function labelOf(block: KnownBlock, element: BlockElement): string {
  if (block.type === 'input') return block.label.text;
  if (element.type === 'button') return element.text.text;
  return 'placeholder' in element ? (element.placeholder?.text ?? '') : '';
}
