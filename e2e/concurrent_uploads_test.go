package e2e

import (
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
)

func TestUploadsThatArriveTogether(t *testing.T) {
	t.Parallel()
	t.Run("a repeat is stored once", func(t *testing.T) {
		p := parallelProject(t)
		c, file := p.built(promising("totals")), passing("totals")
		for _, posted := range atOnce(4, func(int) reply[api.Evidence] { return p.ci.upload(c, file) }) {
			wantEqual(t, "the evidence", posted.ok().ID, theOnly(t, p.evidenceOn(c)).ID)
		}
		p.wantReplayed()
	})
	t.Run("one key is used once", func(t *testing.T) {
		p := parallelProject(t)
		both := []api.Candidate{p.built(promising("totals")), p.submit(orders)}
		replies := atOnce(2, func(i int) reply[api.Evidence] { return p.ci.withKey("k").upload(both[i], passing("totals")) })
		wantTrue(t, "one of the two succeeds", replies[0].succeeded() != replies[1].succeeded())
		wantEqual(t, "what is stored", len(p.evidenceOn(both[0]))+len(p.evidenceOn(both[1])), 1)
	})
	t.Run("a refusal leaves no file", func(t *testing.T) {
		p := parallelProject(t)
		p.ci.upload(p.built(promising("totals")), failing("totals"), "environment=nowhere").refused(problem.Invalid)
		wantList(t, "the files", columnOf[string](t, p.server.sql(t), "SELECT digest FROM evidence_chunks WHERE project = '"+p.key+"'"))
	})
}
