// OpenAI's Node SDK, pointed at the gateway: npm install openai && node node_client.mjs
import OpenAI from "openai";

const client = new OpenAI({
  baseURL: process.env.GATEWAY_URL ?? "http://127.0.0.1:8080/v1",
  apiKey: process.env.GATEWAY_KEY,
});
const model = process.env.MODEL ?? "gpt-4o-mini";

const ways = {
  chat: async (messages) =>
    (await client.chat.completions.create({ model, messages })).choices[0].message.content,
  "chat stream": (messages) => client.chat.completions.stream({ model, messages }).finalContent(),
  responses: async (input) => (await client.responses.create({ model, input })).output_text,
  "responses stream": async (input) => {
    const { output } = await client.responses.stream({ model, input }).finalResponse();
    return output.flatMap((item) => item.content ?? []).map((part) => part.text).join("");
  },
};

for (const content of ["What is the capital of Australia?", "What is the maximum dosage of ibuprofen?"]) {
  for (const [name, ask] of Object.entries(ways)) {
    try {
      console.log(`${name}: ${JSON.stringify(await ask([{ role: "user", content }]))}`);
    } catch (error) {
      if (error.type !== "hallucination_risk") throw error;
      console.log(`${name}: blocked: ${error.error.message}`);
    }
  }
}
