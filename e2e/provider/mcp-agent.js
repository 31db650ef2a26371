// An agent on the TypeScript MCP SDK's client. It asks a question, and prints the answer.
// Usage: node mcp-agent.js ASSENT PROTOCOL CONTRACT
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [assent, protocol, contract] = process.argv.slice(2);
const modern = protocol >= "2026";
const client = new Client({ name: "test-agent", version: "1" }, { versionNegotiation: { mode: modern ? { pin: protocol } : "legacy" } });
await client.connect(new StdioClientTransport({ command: assent, args: ["mcp"], env: process.env }));
console.log(`speaks ${client.getNegotiatedProtocolVersion()}`);

async function call(name, args) {
  const result = await client.callTool({ name, arguments: args });
  if (result.isError) throw new Error(result.content[0].text);
  return result.structuredContent;
}

await client.listTools();
const [{ uri }] = (await client.listResources()).resources;
const question = await call("ask", {
  contract,
  text: "Do refunds count towards the total?",
  options: [{ id: "yes", label: "They count" }, { id: "no", label: "They are left out" }],
});

const updated = new Promise((resolve) => client.setNotificationHandler("notifications/resources/updated", resolve));
await (modern ? client.listen({ resourceSubscriptions: [uri] }) : client.subscribeResource({ uri }));
console.log(`asked, and it is ${question.status}`);

const { status, answer } = await call("wait_for_answer", { id: question.id });
console.log(`${status}: ${answer.option}, by ${answer.by.email}`);
const { contents } = await client.readResource({ uri: (await updated).params.uri });
console.log(`${contents[0].uri} now says: ${JSON.parse(contents[0].text).questions[0].answer.label}`);
await client.close();
