import { expect, test } from 'vitest';
import { departureIn } from '../../src/verify/support/wording/index.js';

const departure = (hypothesis, premise) =>
  departureIn({ claim: hypothesis, hypothesis, premise, selections: [], figures: [] });

test.each([
  ['It ships to Chile, Kenya and Peru.', 'It ships to Chile, Japan and Peru.', '"Kenya" where the source says "Japan"'],
  ['The mill was not opened by the mayor.', 'The mill was opened by the mayor.', 'no such denial'],
  ["The mill wasn't inspected.", 'Inspections of the mill took place.', 'no such denial'],
  ['Staff who have had training may enter.', 'Staff who have not had training may enter.', 'leaves out the denial'],
  [
    'It ships in the late stages of the season.',
    'It ships in the early stages of the season.',
    '"late" where the source says "early"',
  ],
  ['The drug cures cancer.', 'They asked whether the drug cures cancer.', 'does not assert'],
  ['Output will rise in Q3.', 'Output rose in Q3.', '"will rise" where the source says "rose"'],
  ['Output rose last year.', 'Output rose in the third quarter.', '"last year"'],
])('"%s" departs from "%s"', (claim, source, message) => expect(departure(claim, source)).toContain(message));

test.each([
  ['Production rose in May.', 'Output rose in May.'],
  ['It ships to the US by sea.', 'It ships to the United States by sea.'],
  ['It hired Chris in May.', 'It hired Christopher in May.'],
  ['The mill did not pass the test.', 'The mill failed to pass the test.'],
  ['The mill sells ore.', 'The mill not only sells ore, but ships it.'],
  ['The mill is open on Monday.', 'The mill is open on Monday. The mill is not open on Sunday.'],
  ['Younger staff earn less than older staff.', 'Older staff earn more than younger staff.'],
  ['The drug cures cancer.', 'They asked whether the drug cures cancer. The drug cures cancer.'],
  ['Output will rise.', 'Output rose, and is expected to rise again.'],
  ['Output rose last year.', 'Output rose in 2025.'],
])('"%s" keeps to "%s"', (claim, source) => expect(departure(claim, source)).toBeUndefined());
