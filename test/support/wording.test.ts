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

test.each([
  ['The drug reduces the risk of stroke.', 'The drug may reduce the risk of stroke.', 'doubt'],
  ['Jones started the fire.', 'Jones probably started the fire.', 'doubt'],
  ['The drug slows ageing.', 'The results suggest that the drug slows ageing.', 'doubt'],
  ['Hale bribed two inspectors.', 'Prosecutors allege that Hale bribed two inspectors.', 'attribution'],
  ['Hale forged the permits.', 'Hale is accused of forging the permits.', 'attribution'],
  ['Output rose and the vendor lost the tapes.', 'Output rose. The vendor reportedly lost the tapes.', 'attribution'],
  ['Norvik cut 300 jobs.', 'The company is expected to cut 300 jobs.', 'plan'],
  ['The bill bans plastic bags.', 'The bill would ban plastic bags.', 'plan'],
  ['The deposit is refundable.', 'The deposit is refundable provided that the flat is undamaged.', 'condition'],
  ['Norvik will close the office.', 'If the merger is approved, Norvik will close the office.', 'condition'],
  ['The maximum dose is 200 mg.', 'In children under 12, the maximum dose is 200 mg.', 'condition'],
  ['Coffee lowers the risk of gout.', 'Coffee is associated with a lower risk of gout.', 'only "associated with"'],
  ['Suppliers must encrypt backups.', 'Suppliers should encrypt backups.', 'only "should"'],
  ['Unemployment fell to 4%.', 'Unemployment fell by 4%.', '"fell by 4%"'],
  ['Inflation rose 6%.', 'Inflation rose to 6%.', '"rose to 6%"'],
  ['Headcount fell by 700.', 'Headcount fell from 900 to 700.', '"fell from 900 to 700"'],
  ['Patients take 5 mg daily.', 'Patients take 5 mg twice daily.', '"5 mg twice daily"'],
  ['Sales grew 5% quarter over quarter.', 'Sales grew 5% year on year.', '"5% year on year"'],
  ['The battery lasts 12 hours.', 'The battery lasts up to 12 hours.', 'only "up to 12 hours"'],
  ['Mean pay is high.', 'Median pay is high.', '"Median"'],
])('"%s" says more than "%s"', (claim, source, message) => expect(departure(claim, source)).toContain(message));

test.each([
  ['The drug could lower the risk of stroke.', 'The drug may lower the risk of stroke.'],
  ['Tenants are allowed to keep pets.', 'Tenants may keep pets.'],
  ['The drug was approved in May.', 'The drug, which may cause nausea, was approved in May.'],
  ['According to prosecutors, Hale bribed two men.', 'Prosecutors allege that Hale bribed two men.'],
  ['Hale bribed two men.', 'Prosecutors alleged that Hale bribed two men. The jury found that Hale bribed two men.'],
  ['Norvik will cut 300 jobs.', 'Norvik plans to cut 300 jobs.'],
  ['The deposit is refundable for an undamaged flat.', 'The deposit is refundable if the flat is undamaged.'],
  ['The deposit can be refunded.', 'The deposit is refunded if the flat is undamaged.'],
  ['The mill stays open.', 'The mill stays open even if it snows.'],
  ['Suppliers must encrypt backups.', 'Suppliers are required to encrypt backups, and should test them.'],
  ['Inflation rose by 2%.', 'Inflation rose 2%.'],
  ['Revenue rose to $14 million.', 'Revenue rose 5% to $14 million.'],
  ['Patients take 5 mg two times a day.', 'Patients take 5 mg twice daily.'],
  ['The battery can last 12 hours.', 'The battery lasts up to 12 hours.'],
])('"%s" says no more than "%s"', (claim, source) => expect(departure(claim, source)).toBeUndefined());
