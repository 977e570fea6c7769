import { echoTrial } from './echoes.ts';
import { buttonTrial, canvasTrial, checkBoxTrial, fieldTrial, listTrial, rowTrial } from './pictures.ts';
import { readBackTrial, tableTrial } from './texts.ts';

export const trials = {
  buttons: buttonTrial,
  fields: fieldTrial,
  rows: rowTrial,
  'check boxes': checkBoxTrial,
  lists: listTrial,
  canvases: canvasTrial,
  echoes: echoTrial,
  tables: tableTrial,
  'read-backs': readBackTrial,
};
