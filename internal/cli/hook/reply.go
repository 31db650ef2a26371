package hook

// Reply is what a hook prints. The empty one raises no objection.
type Reply struct {
	Specific *specific `json:"hookSpecificOutput,omitempty"`
	Decision string    `json:"decision,omitempty"`
	Reason   string    `json:"reason,omitempty"`

	CopilotDecision string `json:"permissionDecision,omitempty"`
	CopilotReason   string `json:"permissionDecisionReason,omitempty"`

	Permission   string `json:"permission,omitempty"`
	UserMessage  string `json:"user_message,omitempty"`
	AgentMessage string `json:"agent_message,omitempty"`
	Followup     string `json:"followup_message,omitempty"`
}

type specific struct {
	Event    Event  `json:"hookEventName"`
	Decision string `json:"permissionDecision"`
	Reason   string `json:"permissionDecisionReason"`
}

// Pass lets the agent go on. Claude Code is not told "allow", which would skip its user's own prompt.
func (e Event) Pass() Reply {
	if e.ofCursor() && e.Phase() == Before {
		return Reply{Permission: "allow"}
	}
	return Reply{}
}

// Refuse blocks a tool call. A held call is refused too, since Codex and Cursor let an "ask" through.
func (e Event) Refuse(why string) Reply {
	reply := Reply{Specific: &specific{Event: "PreToolUse", Decision: "deny", Reason: why}}
	switch {
	case e.ofCursor():
		return Reply{Permission: "deny", UserMessage: why, AgentMessage: why}
	case e.ofGemini():
		return Reply{Decision: "deny", Reason: why}
	case e.OfCopilot():
		reply.CopilotDecision, reply.CopilotReason = "deny", why
	case e.Phase() == Unknown:
		reply.Decision, reply.Reason = "block", why // Gemini CLI may heed what is printed over the exit code
	}
	return reply
}

// BlockStop answers a stop with what is left to do.
func (e Event) BlockStop(why string) Reply {
	switch {
	case e.ofCursor():
		return Reply{Followup: why}
	case e.ofGemini():
		return Reply{Decision: "deny", Reason: why}
	}
	return Reply{Decision: "block", Reason: why}
}
