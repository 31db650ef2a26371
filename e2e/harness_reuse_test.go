package e2e

import (
	"assent/internal/api"
	"assent/internal/rules/gate"
)

// onItsFolder returns an obligation whose one check depends on the folder of the same name.
func onItsFolder(id string, check checkDoc) obligationDoc {
	check.DependsOn = []string{id + "/**"}
	return inWords(id).checked(check)
}

// inFolders returns a contract with one tested obligation for each id, each depending on its folder.
func inFolders(ids ...string) contractDoc {
	return contractOf(pluck(ids, func(id string) obligationDoc { return onItsFolder(id, checkDoc{}) })...)
}

// sinceLive is a report against production's last release, with inputs as withInputs takes them.
func (p *project) sinceLive(inputs ...string) api.NewReport {
	p.t.Helper()
	baseline := anyBaseline
	if releases := p.releases(production); len(releases) > 0 {
		baseline = releases[0].Revision
	}
	return withInputs(changesSince(baseline, "notes.txt"), inputs...)
}

// having has CI report a candidate's inputs.
func (p *project) having(c api.Candidate, inputs ...string) api.Candidate {
	p.t.Helper()
	p.ci.report(c, p.sinceLive(inputs...)).ok()
	return c
}

// wantReused requires that a check is satisfied in production by a source's results.
func (p *project) wantReused(c api.Candidate, check string, source api.Candidate) {
	p.t.Helper()
	state := p.admin.checkState(c, production, check)
	if state.Reused == nil {
		p.t.Fatalf("%s is %s, and not reused: %+v", check, state.Status, state.NotReused)
	}
	wantEqual(p.t, "the status of "+check, state.Status, gate.Satisfied)
	wantEqual(p.t, "the source of "+check, state.Reused.Revision, source.Revision)
}

// wantNotReused requires that a check must be run for production, and returns the sentence that says why.
func (p *project) wantNotReused(c api.Candidate, check string, cause gate.Cause) string {
	p.t.Helper()
	state := p.admin.checkState(c, production, check)
	if state.Reused != nil || state.NotReused == nil || !state.ToRun {
		p.t.Fatalf("%s is %s, and should wait for a run because of %s", check, state.Status, cause)
	}
	wantEqual(p.t, "why "+check+" is not reused", state.NotReused.Cause, cause)
	return state.NotReused.Sentence
}
