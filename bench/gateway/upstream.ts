import { stockAgent } from '../../test/gateway/stock-agent.js';

// It answers at once with the parts that the request names as its answer.
const { url } = await stockAgent((turn) => turn.answer(turn.request.request.metadata?.answer));
console.log(JSON.stringify({ url }));
