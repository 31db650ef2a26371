package server_test

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"testing"

	"assent/db/private"
	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/record"
)

func TestARestoreByPostgresOwnProgramsEndsSignInsAndEffects(t *testing.T) {
	t.Parallel()
	s := StartServer(t)
	p, dump := s.NewProject(t), filepath.Join(t.TempDir(), "assent.dump")
	major := TheOnly(t, ColumnOf[int](t, s.SQL(t), "SELECT current_setting('server_version_num')::int / 10000"))
	postgres := func(name string, args ...string) {
		program, err := private.ClientProgram(t.Context(), name, major)
		NoError(t, err)
		OutputOf(t, exec.Command(program, append(args, "--dbname", s.DatabaseURL())...))
	}
	p.Requester.Accept(p.Agent.ProposeText(Orders, 0, Permitting(`{allow: [{operation: write, target: "*"}]}`)).OK()).OK()
	run := p.Agent.StartRun(OnOrders).OK()
	effect := p.Agent.AskEffect(run, WriteList).Is(record.EffectAllowed)
	browser, terminal := p.Requester.SignIn(), p.Requester.LoggedIn()

	s.Stop(t)
	Execute(t, s.SQL(t), "VACUUM (FULL, FREEZE) origin")
	s.Restart(t)
	Get[api.Me](terminal, "/me").OK()
	postgres("pg_dump", "--format=custom", "--file", dump)
	p.Agent.DispatchEffect(effect).Is(record.EffectDispatched)

	s.Stop(t)
	postgres("pg_restore", "--clean", "--single-transaction", dump)
	s.Restart(t)
	p.Agent.DispatchEffect(effect).Refused(problem.Conflict)
	Get[api.Me](terminal, "/me").Refused(problem.Unauthenticated)
	WantTrue(t, "the browser is signed out", browser.Open("/me").Status != http.StatusOK)

	terminal = p.Requester.LoggedIn()
	s.Restart(t)
	Get[api.Me](terminal, "/me").OK()
}
