package server_test

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/action"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// once is for an attempt that needs nothing prepared.
func once(try func(p *Project, n int) string) func(*testing.T, *Project) attempt {
	return func(_ *testing.T, p *Project) attempt { return func(n int) string { return try(p, n) } }
}

func proposing(text func(n int) string) func(*testing.T, *Project) attempt {
	return once(func(p *Project, n int) string { return RefusalOf(p.Agent.ProposeText(fmt.Sprint("c", n), 0, text(n))) })
}

func offering(in func(n int) api.NewCandidate) func(*testing.T, *Project) attempt {
	return once(func(p *Project, n int) string { return RefusalOf(p.Agent.Submit(in(n))) })
}

func reporting(body func(n int) string) func(*testing.T, *Project) attempt {
	return once(func(p *Project, n int) string {
		return RefusalOf(p.CI.PostRaw("/candidates/"+p.Submit().ID+"/reports", body(n)))
	})
}

func askingFor(effect func(n int) api.NewEffect) func(*testing.T, *Project) attempt {
	return func(_ *testing.T, p *Project) attempt {
		run := p.Running(OrdinaryEffects())
		return func(n int) string { return RefusalOf(p.Agent.AskEffectWith(run, effect(n)).Reply) }
	}
}

func publishing(text func(n int) string) func(*testing.T, *Project) attempt {
	return once(func(p *Project, n int) string {
		return RefusalOf(p.Admin.PublishTemplate(fmt.Sprint("t", n), 0, text(n)))
	})
}

func scopeOf(patterns string) string {
	return "title: T\nscope: {write: [" + patterns + "]}\nobligations: [{id: a, statement: A.}]"
}

// requestBounds are on what one request may hold.
var requestBounds = []bound{
	{"a contract, policy, form", "1 MiB", "", Mebibyte, once(func(p *Project, n int) string {
		return RefusalOf(p.Agent.PostRaw("/candidates", filled(n, `{"revision": "a"`, "}")))
	})},
	{"a report of what changed", "4,096 bytes", "", 4096, reporting(func(n int) string { return string(MustJSON(ChangesSince(AnyBaseline, letters(n)))) })},
	{"a report of what changed", "1 MiB", "", Mebibyte, reporting(func(n int) string { return filled(n, `{"baseline": "a", "changed": []`, "}") })},
	{"a report of what changed", "5,000 characters", "", 5000, reporting(func(n int) string {
		return `{"baseline": "a", "changed": [], "unresolved": ["` + accents(n) + `"]}`
	})},
	{"obligations in a contract", "1,000", "", 1000, offering(func(n int) api.NewCandidate {
		return api.NewCandidate{Revision: FreshRevision(), Capabilities: Numbered("c", n)}
	})},
	{"commits that one submission", "100", "", 100, offering(func(n int) api.NewCandidate {
		return api.NewCandidate{Revision: FreshRevision(), Commits: Pluck(Numbered("c", n), func(id string) record.Commit { return record.Commit{ID: id} })}
	})},
	{"a revision, a claim's value", "500 characters", "", 500, offering(func(n int) api.NewCandidate { return api.NewCandidate{Revision: accents(n)} })},
	{"a contract's key", "100 characters", "", 100, once(func(p *Project, n int) string { return RefusalOf(p.Agent.Propose(accents(n), 0, Promising("a"))) })},
	{"a contract's key", "100 characters", "", 100, proposing(func(n int) string { return string(Promising(accents(n)).JSON()) })},
	{"a contract's key", "100 characters", "", 100, once(func(p *Project, n int) string {
		return RefusalOf(p.Admin.PostPolicy(n-99, "environments: {"+accents(n)+": {}}"))
	})},
	{"patterns in a", "200", "", 200, proposing(func(n int) string { return scopeOf(joined(n, "a#", ",")) })},
	{"patterns in a", "200", "", 200, proposing(func(n int) string {
		return string(ContractOf(InWords("a").Checked(CheckDoc{DependsOn: Numbered("a", n)})).JSON())
	})},
	{"patterns in a", "100", "", 100, proposing(func(n int) string { return scopeOf(`"{` + joined(n, "a#", ",") + `}"`) })},
	{"conditions in", "100", "", 100, proposing(func(n int) string { return "title: T\neffects: {verify: [" + joined(n, "Step # holds", ",") + "]}" })},
	{"a [spec]", "1 MiB", "", Mebibyte, once(func(p *Project, n int) string {
		return RefusalOf(p.Agent.PushSpec(Orders, filled(n, "# Lockers\n\n## Requirements\n\n- **FR-1**: It MUST open.\n\n", "\n")))
	})},
	{"a [spec]", "16 MiB", "", 16 * Mebibyte, func(t *testing.T, p *Project) attempt {
		return func(n int) string {
			var file strings.Builder
			archive := zip.NewWriter(&file)
			part, err := archive.Create("word/document.xml")
			NoError(t, err)
			_, err = io.WriteString(part, filled(n, "<document><p><r><t>- Doors open.</t></r></p><!--", "--></document>"))
			NoError(t, errors.Join(err, archive.Close()))
			return RefusalOf(p.Agent.PushSpec(Orders, file.String()))
		}
	}},
	{"a [spec]", "16 MiB", "with its pictures", 16 * Mebibyte, func(t *testing.T, p *Project) attempt {
		withPicture := func(n int) string {
			var file strings.Builder
			archive := zip.NewWriter(&file)
			for name, content := range map[string]string{"word/document.xml": "<document><p><r><t>- Doors open.</t></r></p></document>", "word/media/image1.png": letters(n)} {
				part, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
				NoError(t, err)
				_, err = io.WriteString(part, content)
				NoError(t, err)
			}
			NoError(t, archive.Close())
			return file.String()
		}
		return func(n int) string { return RefusalOf(p.Agent.PushSpec(Orders, withPicture(n-len(withPicture(0))))) }
	}},
	{"an effect |", "64 KiB", "", 64 << 10, askingFor(func(n int) api.NewEffect {
		return api.NewEffect{EffectSpec: api.EffectSpec{Operation: "read", Target: letters(n)}}
	})},
	{"an effect |", "256 KiB", "", 256 << 10, askingFor(func(n int) api.NewEffect {
		return api.NewEffect{EffectSpec: api.EffectSpec{Operation: "read", Target: "a", Parameters: MustJSON(letters(n - 2))}}
	})},
	{"an effect |", "1,000,000,000", "", 1e9, askingFor(func(n int) api.NewEffect { return api.NewEffect{EffectSpec: ReadList, Cost: float64(n)} })},
	{"an effect |", "64-bit float", "more digits than can be kept", 1 << 53, askingFor(func(n int) api.NewEffect {
		return api.NewEffect{EffectSpec: api.EffectSpec{Operation: "read", Target: "a", Parameters: MustJSON([]int{n})}}
	})},
	{"a project's templates", "64 KiB", "", 64 << 10, publishing(func(n int) string { return filled(n, CopyTemplate+"#", "") })},
	{"a project's templates", "50", "", 50, publishing(func(n int) string {
		return "title: T\nparameters: [" + joined(n, "{name: p#}", ",") + "]\ncontract: {title: T, obligations: [{id: a, statement: '" + joined(n, "{{p#}}", " ") + "'}]}"
	})},
	{"a project's templates", "10,000 characters", "", 10_000, func(_ *testing.T, p *Project) attempt {
		p.Admin.PublishTemplate("copy", 0, CopyTemplate).OK()
		return func(n int) string { return RefusalOf(p.Agent.FillTemplate("copy", Saying(accents(n)))) }
	}},
	{"notification channels", "2,000 characters", "", 2000, func(t *testing.T, p *Project) attempt {
		start := StartReceiver(t, http.StatusOK).URL + "/"
		return func(n int) string {
			return RefusalOf(Post[api.Channel](p.Admin, "/notifications/channels", api.NewChannel{Medium: record.Slack, Name: fmt.Sprint(n), URL: start + accents(n-len(start))}))
		}
	}},
	{"the period of", "366 days", "366d", 366 * 24, once(func(p *Project, hours int) string {
		return RefusalOf(Get[json.RawMessage](p.Admin, fmt.Sprintf("/worth?period=%dh", hours)))
	})},
}

// projectBounds are on what piles up.
var projectBounds = []bound{
	{"contracts that a version includes", "50", "", 50, func(_ *testing.T, p *Project) attempt {
		// One that is included in turn counts too.
		pins := []string{p.Propose("below", Promising("a")).Key + "@1"}
		pins[0] = p.Propose("above", Promising("a").Including(pins[0])).Key + "@1"
		return func(n int) string {
			for len(pins) < n-1 {
				pins = append(pins, p.Propose(fmt.Sprint("c", len(pins)), Promising("a")).Key+"@1")
			}
			return RefusalOf(p.Agent.Propose(fmt.Sprint("top", n), 0, Promising("a").Including(pins...)))
		}
	}},
	{"contracts that a version includes", "8 levels", "", 8, func(_ *testing.T, p *Project) attempt {
		p.Propose("c0", Promising("a"))
		return adding(func(i int) string {
			return RefusalOf(p.Agent.Propose(fmt.Sprint("c", i+1), 0, Promising("a").Including(fmt.Sprintf("c%d@1", i))))
		})
	}},
	{"contracts that a version includes", "100 questions", "", 100, once(func(p *Project, n int) string {
		var allowing, forbidding contract.Effects
		for _, target := range Numbered("a", n) {
			allowing.Allow = append(allowing.Allow, action.Permit{Operation: "read", Target: target})
			forbidding.Forbid = append(forbidding.Forbid, action.Ban{Operation: "read", Target: target})
		}
		below := p.Propose(fmt.Sprint("below", n), Promising("a").WithEffects(forbidding))
		return shortOf(n, len(StillOpen(p.Propose(fmt.Sprint("above", n), Promising("a").WithEffects(allowing).Including(below.Key+"@1")))), "questions")
	})},
	{"revisions with a check's inputs", "20", string(gate.TooMuchTrouble), 20, func(_ *testing.T, p *Project) attempt {
		p.Agree(Orders, InFolders("totals"))
		same := func() api.Candidate { return p.Having(p.Submit(Orders), "totals=same") }
		p.Passed(same(), "totals")
		return adding(func(i int) string {
			p.Reviewer.Classify(p.CI.Upload(same(), Failing("totals")).OK(), record.EnvironmentDrift).OK()
			if i < 19 {
				return ""
			}
			p.Passed(same(), "totals")
			if state := p.Admin.CheckState(same(), Production, "totals"); state.Reused == nil {
				return string(MustJSON(state.NotReused))
			}
			return ""
		})
	}},
	{"signers in a project", "50", "", 50, func(t *testing.T, p *Project) attempt {
		return adding(func(i int) string {
			return RefusalOf(Post[api.Signer](p.Admin, "/signers", api.NewSigner{Name: fmt.Sprint("s", i), Key: NewKey(t).Public}))
		})
	}},
	{"a project's templates", "100", "", 100, func(_ *testing.T, p *Project) attempt {
		return adding(func(i int) string { return RefusalOf(p.Admin.PublishTemplate(fmt.Sprint("t", i), 0, CopyTemplate)) })
	}},
	{"notification channels", "20", "", 20, func(t *testing.T, p *Project) attempt {
		address := StartReceiver(t, http.StatusOK).URL
		return adding(func(i int) string {
			return RefusalOf(Post[api.Channel](p.Admin, "/notifications/channels", api.NewChannel{Medium: record.Slack, Name: fmt.Sprint(i), URL: fmt.Sprint(address, "/", i)}))
		})
	}},
	{"a family of runs", "20 generations", "", 20, func(_ *testing.T, p *Project) attempt {
		last := p.Running(OrdinaryEffects())
		return adding(func(int) string {
			child := p.Agent.StartRun(api.NewRun{Parent: last.ID})
			if child.Succeeded() {
				last = child.OK()
			}
			return RefusalOf(child)
		})
	}},
	{"effects in a run's reply", "100", "100 effects", 100, func(_ *testing.T, p *Project) attempt {
		run := p.Running(OrdinaryEffects())
		deny := adding(func(i int) string {
			return RefusalOf(p.Agent.AskEffect(run, api.EffectSpec{Operation: "drop", Target: fmt.Sprint(i)}).Reply)
		})
		return func(n int) string { return deny(n) + shortOf(n, len(p.Agent.ReadRun(run).Effects), "effects") }
	}},
	{"command lines that wait", "10,000", "", 10_000, func(t *testing.T, p *Project) attempt {
		_, err := p.Server.SQL(t).Exec(t.Context(), `INSERT INTO logins (id, hash, computer, code, expires_at)
			SELECT i, i::text::bytea, 'c', i, now() + interval '10 minutes' FROM generate_series(1, 9999) i`)
		NoError(t, err)
		return func(int) string { return p.Server.BeginLogin(t) }
	}},
}

// shortOf stands for the refusal where a limit refuses nothing, and cuts a list.
func shortOf(want, got int, what string) string {
	if got == want {
		return ""
	}
	return fmt.Sprint("only ", got, " ", what)
}
