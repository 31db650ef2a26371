package e2e

import (
	"strings"

	"assent/internal/api"
)

const copyTemplate = `title: Change a text
parameters:
  - {name: words, type: text, label: What it should say}
  - {name: test, default: totals}
contract:
  title: Change a text
  obligations:
    - id: says
      statement: "The page says: {{words}}"
      origin: requested
      checks:
        - {id: says, method: test, match: ["*{{test}}*"]}
`

var riskyCopyTemplate = strings.Replace(copyTemplate, "contract:\n", "contract:\n  risk: high\n", 1)

func (c *caller) publishTemplate(name string, base int, text string) reply[api.Template] {
	return post[api.Template](c, "/templates", api.NewTemplate{Name: name, Base: base, Document: api.TextDocument(text)})
}

func (c *caller) fillTemplate(name string, in api.UseTemplate) reply[api.Contract] {
	return post[api.Contract](c, "/templates/"+name+"/requests", in)
}

func saying(words string) api.UseTemplate {
	return api.UseTemplate{Arguments: map[string]string{"words": words}}
}

// onTemplate prepares a call on a template of two versions, which the requester owns.
func onTemplate[In any](in In) func(*project, *caller) routeCall {
	return func(p *project, _ *caller) routeCall {
		p.requester.publishTemplate("copy", 0, riskyCopyTemplate).ok()
		p.requester.publishTemplate("copy", 1, copyTemplate).ok()
		return callWith("copy", in)
	}
}

// templateSome shadows one of the instance's templates, uses it, and disables another.
func (p busyProject) templateSome() {
	p.admin.publishTemplate("bug-fix", 0, strings.ReplaceAll(copyTemplate, "Change a text", awkward("Change a text"))).ok()
	p.agent.fillTemplate("bug-fix", saying(awkward("Hello"))).ok()
	post[api.Template](p.admin, "/templates/migration/disable", api.Comment{Comment: awkward("Ask first.")}).ok()
}
