// prettier-ignore
const EMOJI = new Map(Object.entries({
  '+1': '👍', '-1': '👎', alarm_clock: '⏰', arrow_down: '⬇️', arrow_forward: '▶️', arrow_right: '➡️',
  arrow_up: '⬆️', arrows_counterclockwise: '🔄', ballot_box_with_check: '☑️', bar_chart: '📊',
  bell: '🔔', black_circle: '⚫', black_square_for_stop: '⏹️', book: '📖', books: '📚', brain: '🧠',
  bug: '🐛', bulb: '💡', bust_in_silhouette: '👤', busts_in_silhouette: '👥', calendar: '📆',
  card_index: '📇', chart_with_downwards_trend: '📉', chart_with_upwards_trend: '📈',
  clipboard: '📋', clock1: '🕐', clock3: '🕒', closed_lock_with_key: '🔐', construction: '🚧',
  credit_card: '💳', date: '📅', dollar: '💵', double_vertical_bar: '⏸️', email: '✉️',
  envelope: '✉️', exclamation: '❗', eyes: '👀', fast_forward: '⏩', file_folder: '📁', fire: '🔥',
  floppy_disk: '💾', gear: '⚙️', grey_question: '❔', hammer_and_wrench: '🛠️',
  heavy_check_mark: '✔️', heavy_minus_sign: '➖', heavy_multiplication_x: '✖️',
  heavy_plus_sign: '➕', hourglass: '⌛', hourglass_flowing_sand: '⏳', house: '🏠',
  inbox_tray: '📥', information_source: 'ℹ️', key: '🔑', label: '🏷️', large_blue_circle: '🔵',
  large_green_circle: '🟢', large_orange_circle: '🟠', large_yellow_circle: '🟡', link: '🔗',
  lock: '🔒', loudspeaker: '📢', mag: '🔍', mega: '📣', memo: '📝', money_with_wings: '💸',
  moneybag: '💰', no_entry: '⛔', no_entry_sign: '🚫', octagonal_sign: '🛑', outbox_tray: '📤',
  package: '📦', page_facing_up: '📄', pager: '📟', paperclip: '📎', pencil: '📝', pencil2: '✏️',
  point_right: '👉', pushpin: '📌', question: '❓', raised_hand: '✋', receipt: '🧾',
  red_circle: '🔴', repeat: '🔁', robot_face: '🤖', rocket: '🚀', rotating_light: '🚨',
  scroll: '📜', shield: '🛡️', small_red_triangle: '🔺', small_red_triangle_down: '🔻', smile: '😄',
  sparkles: '✨', speech_balloon: '💬', star: '⭐', stopwatch: '⏱️', tada: '🎉', test_tube: '🧪',
  thinking_face: '🤔', thumbsdown: '👎', thumbsup: '👍', timer_clock: '⏲️', toolbox: '🧰',
  trophy: '🏆', unlock: '🔓', warning: '⚠️', wastebasket: '🗑️', wave: '👋', white_check_mark: '✅',
  white_circle: '⚪', white_large_square: '⬜', wrench: '🔧', x: '❌', zap: '⚡',
  black_right_pointing_double_triangle_with_vertical_bar: '⏭️', vertical_traffic_light: '🚦',
}));

/** Replaces the common `:shortcodes:`. Others stay as they were written. */
export function withEmoji(text: string): string {
  return text.replaceAll(/:([\w+-]+):/g, (code, name: string) => EMOJI.get(name) ?? code);
}
