import { ElementState } from '../../../artifacts-schema/screen.ts';

/** In the order of AT-SPI's numbers. Toolkits differ in the names that they give, but not in these. */
const roles =
  `invalid,accelerator label,alert,animation,arrow,calendar,canvas,check box,check menu item,color chooser,
column header,combo box,date editor,desktop icon,desktop frame,dial,dialog,directory pane,drawing area,file chooser,
filler,focus traversable,font chooser,frame,glass pane,html container,icon,image,internal frame,label,layered pane,
list,list item,menu,menu bar,menu item,option pane,page tab,page tab list,panel,password text,popup menu,progress bar,
push button,radio button,radio menu item,root pane,row header,scroll bar,scroll pane,separator,slider,spin button,
split pane,status bar,table,table cell,table column header,table row header,tearoff menu item,terminal,text,
toggle button,tool bar,tool tip,tree,tree table,unknown,viewport,window,extended,header,footer,paragraph,ruler,
application,autocomplete,editbar,embedded,entry,chart,caption,document frame,heading,page,section,redundant object,
form,link,input method window,table row,tree item,document spreadsheet,document presentation,document text,
document web,document email,comment,list box,grouping,image map,notification,info bar,level bar,title bar,
block quote,audio,video,definition,article,landmark,log,marquee,math,rating,timer,static,math fraction,math root,
subscript,superscript,description list,description term,description value,footnote,content deletion,
content insertion,mark,suggestion,push button menu,switch`.split(/,\s*/);

export const roleCalled = (number: number | undefined): string => roles[number ?? 0] ?? 'unknown';

/** These may have more children than could ever be listed. */
export const tableRoles = ['table', 'tree table'];

const stateNumbers = {
  active: 1,
  checked: 4,
  editable: 7,
  /** AT-SPI's `enabled`. A spreadsheet's cells have it without being `sensitive`. */
  usable: 8,
  expanded: 10,
  focused: 12,
  multiline: 17,
  pressed: 20,
  selected: 23,
  /** AT-SPI's `sensitive`. GTK withholds its `enabled` from a check box that is neither on nor off. */
  enabled: 24,
  showing: 25,
  default: 39,
};
export type State = keyof typeof stateNumbers;

export const hasState = (bits: number[] | undefined, state: State): boolean =>
  Boolean((bits?.[stateNumbers[state] >> 5] ?? 0) & (1 << (stateNumbers[state] & 31)));

export const elementStatesIn = (bits: number[]): ElementState[] =>
  ElementState.options.filter(
    (state) =>
      hasState(bits, state) ||
      (state === 'checked' && hasState(bits, 'pressed')) ||
      (state === 'enabled' && hasState(bits, 'usable')),
  );

function bitSet(numbers: number[], words: number): number[] {
  return Array.from({ length: words }, (_, word) =>
    numbers.filter((number) => number >> 5 === word).reduce((bits, number) => bits | (1 << (number & 31)), 0),
  );
}

/** Matches a control that has all the states and any of the roles, or any role at all if none is given. */
export type Rule = { states: State[]; roles?: string[] };

export function matchRuleOf(rule: Rule): unknown[] {
  const [all, any] = [1, 2];
  const states = bitSet(
    rule.states.map((state) => stateNumbers[state]),
    2,
  );
  const wanted = bitSet(
    (rule.roles ?? []).map((role) => Math.max(0, roles.indexOf(role))),
    5,
  );
  return [states, all, {}, all, wanted, rule.roles ? any : all, [], all, false];
}
