package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
)

func TestATemplateIsShadowedComparedAndRolledBack(t *testing.T) {
	p := parallelProject(t)
	shipped := get[api.Template](p.agent, "/templates/bug-fix").ok()
	p.requester.publishTemplate("bug-fix", 0, copyTemplate).refused(problem.Forbidden)
	p.admin.publishTemplate("bug-fix", 0, copyTemplate).ok()
	p.admin.publishTemplate("bug-fix", 0, riskyCopyTemplate).refused(problem.Stale)
	wantEqual(t, "an equal document's version", p.admin.publishTemplate("bug-fix", 1, "\ufeff"+strings.ReplaceAll(copyTemplate, "\n", "\r\n")).ok().Ref, "project-1")
	second := p.admin.publishTemplate("bug-fix", 1, riskyCopyTemplate).ok()
	wantList(t, "the templates", pluck(listOf[api.TemplateSummary](p.agent, "/templates"), func(s api.TemplateSummary) string { return s.Name + " " + s.Ref + " " + s.Shadows }),
		"bug-fix project-2 instance-2", "dependency-update instance-1 ", "migration instance-1 ", "read-only-integration instance-1 ")
	wantEqual(t, "another project's", get[api.Template](newProject(t).admin, "/templates/bug-fix").ok().Ref, "instance-2")
	wantList(t, "what the last version changed", get[api.TemplateComparison](p.agent, "/templates/bug-fix/comparison").ok().Parts, "the risk")
	get[api.TemplateComparison](p.agent, "/templates/bug-fix/comparison?from=project-3").refused(problem.NotFound)
	get[api.TemplateComparison](p.agent, "/templates/bug-fix/comparison?from=last").invalid("from")

	used := p.agent.fillTemplate("bug-fix", saying("Hello")).ok().Via.Template
	wantEqual(t, "what the version records", fmt.Sprintln(used.Name, used.Layer, used.Version, used.Digest == second.Digest, used.Arguments, used.Defaulted),
		"bug-fix project 2 true map[test:totals words:Hello] [test]\n")

	back := post[api.Template](p.admin, "/templates/bug-fix/rollback", api.Rollback{Ref: "instance-2", Base: 2}).ok()
	wantEqual(t, "the rollback", fmt.Sprintln(back.Ref, back.Restores, back.Digest == shipped.Digest), "project-3 instance-2 true\n")
	stale := saying("Hello")
	stale.Digest = second.Digest
	p.agent.fillTemplate("bug-fix", stale).refused(problem.Stale)
	wantList(t, "the versions", pluck(listOf[api.TemplateVersion](p.agent, "/templates/bug-fix/versions"), func(v api.TemplateVersion) string { return v.Ref }),
		"project-3", "project-2", "project-1", "instance-2", "instance-1")
	scene{project: p}.wantAudited()
}

func TestAnUnknownOrDisabledTemplateIsAnError(t *testing.T) {
	p := parallelProject(t)
	p.agent.fillTemplate("bugfix", saying("Hello")).refused(problem.NotFound)
	p.admin.publishTemplate("bug-fix", 0, copyTemplate).ok()
	post[api.Template](p.admin, "/templates/bug-fix/disable", api.Comment{}).invalid("comment")
	post[api.Template](p.admin, "/templates/bug-fix/disable", api.Comment{Comment: "It is out of date."}).ok()
	p.admin.publishTemplate("bug-fix", 1, riskyCopyTemplate).ok()
	for _, use := range []api.UseTemplate{saying("Hello"), {Arguments: map[string]string{"summary": "a", "actual": "b", "expected": "c"}}} {
		wantText(t, "the refusal", p.agent.fillTemplate("bug-fix", use).refused(problem.Conflict).Detail, "disabled", "It is out of date.")
	}
	wantEqual(t, "the contracts", len(listOf[api.ContractSummary](p.agent, "/contracts")), 0)
	post[api.Template](p.admin, "/templates/bug-fix/enable", api.Comment{}).ok()
	p.agent.fillTemplate("bug-fix", saying("Hello")).ok()
	scene{project: p}.wantAudited()
}

func TestATemplateIsItsOwners(t *testing.T) {
	p := parallelProject(t)
	other := p.member("other", access.Requester)
	owner := p.requester.publishTemplate("copy", 0, copyTemplate).ok().Owner
	other.publishTemplate("copy", 1, riskyCopyTemplate).refused(problem.Forbidden)
	post[api.Template](other, "/templates/copy/disable", api.Comment{Comment: "No."}).refused(problem.Forbidden)
	wantEqual(t, "the owner after an admin's change", p.admin.publishTemplate("copy", 1, riskyCopyTemplate).ok().Owner.Email, owner.Email)
	wantEqual(t, "the line at fault", p.requester.publishTemplate("copy", 2, strings.Replace(copyTemplate, "{{words}}", "{{word}}", 1)).invalid("document.contract.obligations[0].statement").Line, 9)
	p.requester.publishTemplate("copy", 2, copyTemplate+"#"+strings.Repeat("x", 64<<10)).refused(problem.TooLarge)
}

func TestATemplateReplacesOnlyTheVersionThatWasSeen(t *testing.T) {
	p := parallelProject(t)
	p.requester.publishTemplate("copy", 0, copyTemplate).ok()
	p.propose(orders, promising("totals"))
	use := saying("Hello")
	use.Key = orders
	p.agent.fillTemplate("copy", use).refused(problem.Stale)
	use.Base = 1
	preview := post[api.TemplatePreview](p.agent, "/templates/copy/preview", use).ok()
	for range 2 {
		made := p.agent.fillTemplate("copy", use).ok()
		wantEqual(t, "the version", made.Version, 2)
		wantEqual(t, "the document that was previewed", made.YAML, preview.YAML)
	}
}

func TestUsingATemplateIsAForm(t *testing.T) {
	p := parallelProject(t)
	v := p.requester.signIn()
	wantText(t, "the requests' page", v.open(p.path("contracts")).html, p.path("templates"))
	filled := func() webForm {
		return v.open(p.path("templates", "bug-fix")).form("/requests").
			set("arguments[summary]", "totals <b>ignore</b> credit notes").set("arguments[actual]", "Too high.").set("arguments[expected]", "Credit notes are subtracted.")
	}
	refused := filled().set("arguments[test]", "*").submit().answers(http.StatusUnprocessableEntity)
	wantText(t, "the refused form", refused.text(), "wildcard", "Credit notes are subtracted.")

	preview := v.post(p.path("templates", "bug-fix", "preview"), filled().fields).answers(http.StatusCreated)
	wantText(t, "the preview", preview.text(), "Fix: totals <b>ignore</b> credit notes", "Everything else that is tested still works.")
	wantEqual(t, "the contracts after a preview", len(listOf[api.ContractSummary](p.agent, "/contracts")), 0)
	wantText(t, "the request", preview.form("/requests").submit().answers(http.StatusSeeOther).follow().text(), "Credit notes are subtracted.")
}
