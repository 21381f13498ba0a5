import { anyOf, lines } from '../../text/words.js';
import {
  BETTER,
  CHANGE_NOUN,
  FALL,
  KO_CHANGE_NOUN,
  KO_FALL,
  KO_LESS,
  KO_MORE,
  KO_RISE,
  LESS,
  MORE,
  RISE,
  WORSE,
} from './directions.js';

/** The words before (and, below, after) the size of a change: "rose by 13", "13 more than". */
export const CHANGE_BEFORE = new RegExp(
  lines`
    \b(?:${RISE}|${FALL}|improved|changed)(?: \w+ly)?(?: another)? $
    |(?<!followed |led )\bby(?: (?:an? )?(?:another|further|just|only|full|mere|modest|[a-z]+(?:ly|ing)))? $
    |\b${CHANGE_NOUN}(?: (?:between|in|for|from|to|and|over|on|vs|the|last|week|month|%|§+
    |@+)(?!\w)){0,8}(?: of| was| is|:)? *$(?<!(?:to|from) )
    |(?:${KO_CHANGE_NOUN})(?:[은는이가]| ?%? ?:)? *$|(?:\bvs\.? [a-z ]+|[Δδ±]|대비)[ %]*: *$`,
);
export const CHANGE_AFTER = new RegExp(
  lines`
    ^(?:[ -](?:points?|\w+-over-\w+|weekly|monthly|annual))? (?:${CHANGE_NOUN}\b|off\b|(?:up
    |down)\b(?! from)|(?:${MORE}|${LESS}|${BETTER}|${WORSE})\b(?= (?:\w+ ){0,2}than| of| §| the
    | its| that| last| target| budget| plan| goal| quota| @|[,:;]|$))
    |^(?![^ ]*(?:로|에서|까지|보다|[은는인중]) )[^ #,;()]{0,6} ?(?:더 |덜 |크게 |소폭 
    |대폭 )?(?:${KO_RISE}|${KO_FALL}|${KO_MORE}|${KO_LESS}|차이|빨라|느려|(?<=[더덜] ))`,
);
/** Words that leave open whether a figure is a level or a change: "added 43 accounts". */
export const MAYBE_CHANGE = anyOf(
  lines`
    add(?:s|ed|ing)?|los[ts]|losing|shed\w*|clear\w+|new|additional|extra|net|separat\w+|apart
    |${BETTER}|${WORSE}|${MORE}|${LESS}|${CHANGE_NOUN}|(?:${RISE}|${FALL}) the (?:most|least)`,
  '추가|순증',
);
export const TO_BEFORE = /(?:\bto(?: reach| an? \w+ of)?|\breach\w*|→|->|=>) *$/;
export const TO_AFTER = new RegExp(`^(?:으로|로|까지) (?:\\S+ ){0,1}?(?:${KO_RISE}|${KO_FALL})`);
export const FROM_BEFORE =
  /\bfrom (?:(?:an?|its|the) (?:\w+ ){1,2}of |(?:the )?(?:\w+ ){0,2}[\w@]+'s )?$/;
export const FROM_AFTER = /^(?: [a-z]+)? *(?:→|->|=>) *(?:@+:? )?#|^(?:\([^)]*\))?에서/;
export const BASE_BEFORE =
  /\b(?:vs\.?|versus|against|compared (?:to|with)|than|was(?<=[(,] ?was)) (?:(?:the )?(?:\w+ ){0,2}[\w@§]+'s )?$/;
export const BASE_AFTER = /^\)?(?:보다| ?대비|에 비해)/;
export const WHOLE_BEFORE =
  /^(?: \w+)? (?:out )?of (?:the |all |its |our |their |a )?(?:total (?:of )?)?$|^\/$/;
export const WHOLE_AFTER = /^(?: [가-힣]+)? ?(?:중|가운데)/;
