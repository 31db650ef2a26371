title: Everyday coding
intent: An agent reads, edits, builds, tests and commits without asking. What leaves the computer, or loses work, needs an approval.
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
    - {operation: tool, target: "WebSearch"}
    - {operation: tool, target: "mcp__assent__*"}
    - {operation: tool, target: "ListMcpResourcesTool"}
    - {operation: tool, target: "ReadMcpResourceTool"}
    # Scratch files, and the agent's own plans and notes.
    - {operation: edit, target: "/tmp/*"}
    - {operation: edit, target: "/private/tmp/*"}
    - {operation: edit, target: "/*/.claude/plans/*"}
    - {operation: edit, target: "/*/.claude/projects/*/memory/*"}
    - {operation: delete, target: "/tmp/*"}
    - {operation: delete, target: "/private/tmp/*"}

    # What publishes, deploys or sends.
    - {operation: shell, target: "git push*", approval: required}
    - {operation: shell, target: "gh pr merge*", approval: required}
    - {operation: shell, target: "gh release *", approval: required}
    - {operation: shell, target: "gh api *", approval: required}
    - {operation: shell, target: "npm publish*", approval: required}
    - {operation: shell, target: "cargo publish*", approval: required}
    - {operation: shell, target: "twine upload*", approval: required}
    - {operation: shell, target: "docker push*", approval: required}
    - {operation: shell, target: "kubectl *", approval: required}
    - {operation: shell, target: "helm *", approval: required}
    - {operation: shell, target: "terraform apply*", approval: required}
    - {operation: shell, target: "terraform destroy*", approval: required}
    - {operation: shell, target: "aws *", approval: required}
    - {operation: shell, target: "gcloud *", approval: required}
    - {operation: shell, target: "az *", approval: required}
    - {operation: shell, target: "curl *", approval: required}
    - {operation: shell, target: "wget *", approval: required}
    - {operation: shell, target: "ssh *", approval: required}
    - {operation: shell, target: "scp *", approval: required}
    - {operation: shell, target: "rsync *", approval: required}
    # What loses work.
    - {operation: shell, target: "git reset*--hard*", approval: required}
    - {operation: shell, target: "git clean*", approval: required}
    - {operation: shell, target: "git branch*-D*", approval: required}
    - {operation: shell, target: "git checkout .", approval: required}
    - {operation: shell, target: "git checkout *-- .", approval: required}
    - {operation: shell, target: "git restore .", approval: required}
    - {operation: shell, target: "git stash clear", approval: required}
    # What changes the meaning of other commands.
    - {operation: shell, target: "git -c *", approval: required}
    - {operation: shell, target: "git config*alias.*", approval: required}
    - {operation: shell, target: "git config*hooksPath*", approval: required}
    - {operation: shell, target: "export PATH=*", approval: required}
    - {operation: shell, target: "export LD_*", approval: required}
    - {operation: shell, target: "export BASH_ENV=*", approval: required}
    - {operation: shell, target: "export GIT_CONFIG*", approval: required}
  forbid:
    - {operation: shell, target: "sudo *"}
    - {operation: shell, target: "git push* --force*"}
    - {operation: shell, target: "git push* -f"}
    - {operation: shell, target: "git push* -f *"}
    - {operation: shell, target: "assent hook install*"}
