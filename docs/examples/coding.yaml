title: Everyday coding
intent: An agent reads, edits, builds, tests and commits without asking. What leaves the computer, or loses work, needs its owner's approval.
obligations:
  - id: asked-for
    statement: A change does what was asked, and no more.
scope:
  write: ["**"]
  delete: ["**"]
  protected: ["**/.env", "**/*.pem"]
effects:
  allow:
    # Any command but those below. To allow only some, list them instead: "go test*", "git status*", ...
    - {operation: shell, target: "*"}
    - {operation: fetch, target: "https://*"}
    - {operation: fetch, target: "http://localhost"}
    - {operation: fetch, target: "http://localhost/*"}
    - {operation: fetch, target: "http://localhost:*"}
    - {operation: fetch, target: "http://127.0.0.1"}
    - {operation: fetch, target: "http://127.0.0.1/*"}
    - {operation: fetch, target: "http://127.0.0.1:*"}
    - {operation: fetch, target: "http://[::1]/*"}
    - {operation: fetch, target: "http://[::1]:*"}
    # Searching the web, and reading MCP's resources.
    - {operation: tool, target: "WebSearch"}
    - {operation: tool, target: "web_search"}
    - {operation: tool, target: "google_web_search"}
    - {operation: tool, target: "ListMcpResourcesTool"}
    - {operation: tool, target: "ReadMcpResourceTool"}
    - {operation: tool, target: "list_mcp_resource*"}
    - {operation: tool, target: "read_mcp_resource"}
    # Assent's tools, as each agent names them. Cursor does not say which server a tool is from.
    - {operation: tool, target: "mcp__assent__*"}
    - {operation: tool, target: "mcp_assent_*"}
    - {operation: tool, target: "assent-*"}
    - {operation: tool, target: "MCP:ask"}
    - {operation: tool, target: "MCP:dispatch_effect"}
    - {operation: tool, target: "MCP:finish_run"}
    - {operation: tool, target: "MCP:inbox"}
    - {operation: tool, target: "MCP:comment"}
    - {operation: tool, target: "MCP:list_contracts"}
    - {operation: tool, target: "MCP:list_impacts"}
    - {operation: tool, target: "MCP:post_evidence"}
    - {operation: tool, target: "MCP:propose"}
    - {operation: tool, target: "MCP:pull_contract"}
    - {operation: tool, target: "MCP:raise_impact"}
    - {operation: tool, target: "MCP:read_contract"}
    - {operation: tool, target: "MCP:read_gate"}
    - {operation: tool, target: "MCP:report_outcome"}
    - {operation: tool, target: "MCP:request_effect"}
    - {operation: tool, target: "MCP:start_run"}
    - {operation: tool, target: "MCP:submit"}
    - {operation: tool, target: "MCP:wait_for_acceptance"}
    - {operation: tool, target: "MCP:wait_for_answer"}
    - {operation: tool, target: "MCP:wait_for_effect"}
    - {operation: tool, target: "MCP:withdraw_question"}
    # Scratch files, and the agent's own plans and notes.
    - {operation: edit, target: "/tmp/*"}
    - {operation: edit, target: "/private/tmp/*"}
    - {operation: edit, target: "/*/.claude/plans/*"}
    - {operation: edit, target: "/*/.gemini/tmp/*/plans/*"}
    - {operation: edit, target: "/*/.copilot/session-state/*/plan.md"}
    - {operation: edit, target: "/*/.claude/projects/*/memory/*"}
    - {operation: delete, target: "/tmp/*"}
    - {operation: delete, target: "/private/tmp/*"}

    # Commands by what they do, however they are spelled.
    - {operation: publish, target: "*", approval: owner}
    - {operation: merge, target: "*", approval: owner}
    - {operation: deploy, target: "*", approval: owner}
    - {operation: send, target: "*", approval: owner}
    - {operation: discard, target: "*", approval: owner}
    - {operation: reconfigure, target: "*", approval: owner}
    # Any tool that is not listed above.
    - {operation: other_tool, target: "*", approval: owner}
  forbid:
    - {operation: shell, target: "sudo *"}
    - {operation: shell, target: "git push* --force"}
    - {operation: shell, target: "git push* --force *"}
    - {operation: shell, target: "git push* -f"}
    - {operation: shell, target: "git push* -f *"}
    - {operation: shell, target: "assent hook install*"}
