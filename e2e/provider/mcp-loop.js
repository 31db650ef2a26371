// An agent on the TypeScript MCP SDK's client that takes a request to its release, and then fixes a reported problem.
// It is told no key, id, version or path: it has them all from its tools. It prints what it waits for.
// Usage: node mcp-loop.js ASSENT
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const client = new Client({ name: "test-agent", version: "1" });
await client.connect(new StdioClientTransport({ command: process.argv[2], args: ["mcp"], env: process.env }));
const { tools } = await client.listTools();
const git = (...args) => execFileSync("git", args);
const wordsOf = (reply) => reply.said.map((said) => said.text).join(" ");

async function call(name, args = {}) {
  const result = await client.callTool({ name, arguments: args });
  if (result.isError) throw new Error(result.content[0].text);
  return result.structuredContent;
}

// follow calls a tool only if the reply before named it as the next step.
function follow(reply, name, args) {
  assert.match(reply.next_step, new RegExp(`\\b${name}\\b`));
  return call(name, args);
}

async function work(kind) {
  for (;;) {
    const item = (await call("inbox")).items.find((item) => item.kind === kind);
    if (item) return item;
    await sleep(200);
  }
}

async function waitFor(reply, tool, args) {
  do reply = await follow(reply, tool, args);
  while (reply.status === "waiting" || (reply.status === "open" && !reply.unsure));
  return reply;
}

async function build(reply, branch, message) {
  git("checkout", "-qb", branch);
  writeFileSync(`${branch}.txt`, message);
  git("add", "--all");
  git("commit", "-qm", message);
  return follow(reply, "submit");
}

assert.match(client.getInstructions(), /inbox/);
assert.match(tools.find((tool) => tool.name === "propose").description, /method: test, match:/);

const request = await work("request");
const { contract } = request;
const question = await follow(request, "ask", { contract, text: "Net or gross?", options: [{ label: "Net" }, { label: "Gross" }] });
console.log(`asked about: ${wordsOf(request)}`);

await waitFor(question, "wait_for_answer", { id: question.id });
const doubt = await work("unsure");
await follow(doubt, "comment", { contract: doubt.contract, question: doubt.question, text: "Gross includes the tax." });
console.log(`explained: ${wordsOf(doubt)}`);
const answered = await waitFor(doubt, "wait_for_answer", { id: doubt.question });

const promising = (statement) => JSON.stringify({
  title: request.title,
  intent: wordsOf(request),
  obligations: [{ id: "totals", statement, checks: [{ id: "tested", method: "test", match: ["totals*"] }] }],
});
const first = await follow(answered, "propose", { contract, base: request.version, document: promising(`${answered.answer.label} totals are shown.`) });
console.log(`proposed version ${first.version}`);
assert.equal((await waitFor(first, "wait_for_acceptance", { contract })).status, "declined");

const decline = await work("declined");
const second = await follow(decline, "propose", { contract, base: decline.version, document: promising(wordsOf(decline)) });
console.log(`proposed version ${second.version}`);
const accepted = await waitFor(second, "wait_for_acceptance", { contract });
assert.equal((await follow(accepted, "pull_contract", { contract })).file, second.file);
console.log(`built feature, which claims ${(await build(accepted, "feature", "Show the totals")).contracts}`);

const problem = await work("problem");
const fix = await build(problem, "fix", `Leave refunds out\n\n${problem.trailer}`);
assert.deepEqual(fix.fixes, [problem.problem]);
await call("comment", { problem: problem.problem, text: "A fix is on its way." });
console.log(`built fix for: ${wordsOf(problem)}`);
await client.close();
