import { anyOf, lines } from '../../text/words.js';
import {
  CHANGE_NOUN,
  FALL,
  KO_CHANGE_NOUN,
  KO_FALL,
  KO_MOST,
  KO_RISE,
  RISE,
} from './directions.js';

/** The start of a negative that states a rank: "No team has more than Web". */
const NONE = String.raw`(?:no|nobody|none) (?:\w+ ){1,4}`;
const NOT_A_RANK = String.raw`(?! (?:recent\w*|of|likely|\w+(?:able|ible|ant|ent|ing|ive|ous|al|ly)\b))`;
export const RANKS = [
  {
    order: 1,
    pattern: anyOf(
      lines`
        highest|largest|biggest|greatest|sharpest|steepest|longest|busiest|heaviest|priciest
        |costliest|widest|most (?:expensive|costly|popular|active|valuable|lucrative|profitable)
        |number one|${NONE}(?:more|higher)(?= (?:\w+ )?than §)
        |(?:set|holds?|broke) (?:the|a)(?: new)? record|high point
        |the (?:larger|higher|bigger|greater)
        |(?:more|higher|larger)(?= (?:\w+ ){0,3}than (?:any|every|all))|dominat\w+
        |the most${NOT_A_RANK}|the most(?= of (?:any|all|the))|crest\w*
        |(?<!on )top(?:ped|s)?(?![ -](?:\d|line|of|two|three|four|five|ten))
        |peak(?:ed|ing)?(?! (?:hour|time|season))|max(?:imum|ed out)?
        |(?:lead(?:s|er|ing)|led|(?<=(?:is|was) in the )lead)(?! (?:§|by|to|up|time|of))
        |(?:an?|its|the|record|time|new|annual|[a-z]+ly) high(?= (?:of|at|on|in|was|is|came)\b|[,)]|$)
        |(?:rank(?:s|ed)?|came|comes|is|was) (?:first|second|third)(?! (?:seen|\w+ed)\b)
        |(?:first|second|third) place`,
      lines`
        ${KO_MOST}(?:많|높|[크큰컸큽커]|[길긴깁]|비[싸싼쌉쌌]|오래|[바붐]|인기|활발|몰[린렸]|잘 팔)
        |최[대고다]|(?<!\d)[1-9]위|선두|정점|피크`,
      'g',
    ),
  },
  {
    order: -1,
    pattern: anyOf(
      lines`
        lowest|smallest|fewest|shortest|quietest|cheapest|lightest|leanest
        |${NONE}(?:fewer|less|lower)(?= (?:\w+ )?than §)|low point|the (?:smaller|lower|cheaper)
        |(?:fewer|less|lower|smaller)(?= (?:\w+ ){0,3}than (?:any|every|all))|the least|minimum
        |(?<![#a-z] )min|bottom(?:ed)?(?![ -](?:\d|line|two|three|five))|trough
        |(?:an?|its|the|record|time|new|annual|[a-z]+ly) low(?= (?:of|at|on|in|was|is|came)\b|[,)]|$)
        |last place|(?:rank(?:s|ed)?|came|comes) last`,
      `${KO_MOST}(?:적|낮|작|짧|저렴|[싸싼]|한산)|최[소저]|최하위|꼴찌|저점|바닥`,
      'g',
    ),
  },
] as const;
/** Ranks such as "best", whose order depends on whether more of the measure is better. */
export const JUDGEMENTS = [
  {
    order: 1,
    pattern: anyOf(
      'best|strongest|fastest|quickest|healthiest',
      `${KO_MOST}(?:빠[르른]|빨[랐리]|빠릅|좋|우수)`,
      'g',
    ),
  },
  {
    order: -1,
    pattern: anyOf(
      'worst|weakest|slowest|poorest|softest',
      `${KO_MOST}(?:느[리린렸립]|나[쁘쁜빴]|저조|부진)|최악`,
      'g',
    ),
  },
] as const;
export const PLACE = /(?:\b(second|third)\b|\b([23])(?:nd|rd)|(두|세) ?번째|([2-9])위)/;
export const RANK_OF_CHANGE = new RegExp(
  lines`
    ^\S+(?: \S+)? (?:${CHANGE_NOUN}|growing|gainer|decliner|mover)\b|^\S+-growing
    |^\S+ (?:\S*[게이] |\S+ (?:폭으로 )?)?(?:${KO_RISE}|${KO_FALL})`,
);
export const RANK_AFTER_CHANGE = new RegExp(
  lines`
    (?:${RISE}|${FALL}|changed|improved|moved)(?: by)?(?: the)? $
    |(?:${CHANGE_NOUN})(?: of #+)? (?:was|is) (?:the )?$|(?:${KO_CHANGE_NOUN})\S* $`,
);
/** Words that negate or weaken the next cue: "did not rise", "one of the highest". */
export const NEGATED_BEFORE = new RegExp(lines`
    (?:\b(?:not|no|never|without|one of|among|another|local|initial|near|off|below|(?:after
    |before|since) the)\b|n't)(?: [a-z]+){0,2}[ -]$`);
export const NEGATED_AFTER = /^\S*지[는도]? (?:않|못)/;

export const OVER_TIME = anyOf(
  'peak\\w*|bottom\\w*|high|low|its|their|record|day|week|month|quarter|year',
  '가장|최[고저]|정점|저점|날|[달월](?=[은이])',
);
export const OWN_RECORD = anyOf('its|their|(?:an? |new )record|all-time', '역대|사상');
export const TOP =
  /(?:\b(?:top|bottom) |[상하]위 ?)(\d+|two|three|four|five|ten)|\bthe (two|three|four|five|\d) [a-z]+est\b/;
export const BOTTOM = /bottom|하위|smallest|lowest|weakest/;
