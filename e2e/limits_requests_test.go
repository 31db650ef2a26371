package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"assent/internal/api"
	"assent/internal/model/action"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// once is for a trial that needs nothing prepared.
func once(try func(p *project, n int) string) func(*testing.T, *project) trial {
	return func(_ *testing.T, p *project) trial { return func(n int) string { return try(p, n) } }
}

func proposing(text func(n int) string) func(*testing.T, *project) trial {
	return once(func(p *project, n int) string { return refusalOf(p.agent.proposeText(fmt.Sprint("c", n), 0, text(n))) })
}

func offering(in func(n int) api.NewCandidate) func(*testing.T, *project) trial {
	return once(func(p *project, n int) string { return refusalOf(p.agent.submit(in(n))) })
}

func reporting(body func(n int) string) func(*testing.T, *project) trial {
	return once(func(p *project, n int) string {
		return refusalOf(p.ci.postRaw("/candidates/"+p.submit().ID+"/reports", body(n)))
	})
}

func askingFor(effect func(n int) api.NewEffect) func(*testing.T, *project) trial {
	return func(_ *testing.T, p *project) trial {
		run := p.running(ordinaryEffects())
		return func(n int) string { return refusalOf(p.agent.askEffectWith(run, effect(n)).reply) }
	}
}

func publishing(text func(n int) string) func(*testing.T, *project) trial {
	return once(func(p *project, n int) string {
		return refusalOf(p.admin.publishTemplate(fmt.Sprint("t", n), 0, text(n)))
	})
}

func scopeOf(patterns string) string {
	return "title: T\nscope: {write: [" + patterns + "]}\nobligations: [{id: a, statement: A.}]"
}

// requestBounds are on what one request may hold.
var requestBounds = []bound{
	{"a contract, policy, form", "1 MiB", "", mebibyte, once(func(p *project, n int) string {
		return refusalOf(p.agent.postRaw("/candidates", filled(n, `{"revision": "a"`, "}")))
	})},
	{"a report of what changed", "4,096 bytes", "", 4096, reporting(func(n int) string { return string(mustJSON(changesSince(anyBaseline, letters(n)))) })},
	{"a report of what changed", "1 MiB", "", mebibyte, reporting(func(n int) string { return filled(n, `{"baseline": "a", "changed": []`, "}") })},
	{"a report of what changed", "5,000 characters", "", 5000, reporting(func(n int) string {
		return `{"baseline": "a", "changed": [], "unresolved": ["` + accents(n) + `"]}`
	})},
	{"obligations in a contract", "1,000", "", 1000, offering(func(n int) api.NewCandidate {
		return api.NewCandidate{Revision: freshRevision(), Capabilities: numbered("c", n)}
	})},
	{"commits that one submission", "100", "", 100, offering(func(n int) api.NewCandidate {
		return api.NewCandidate{Revision: freshRevision(), Commits: pluck(numbered("c", n), func(id string) record.Commit { return record.Commit{ID: id} })}
	})},
	{"a revision, a claim's value", "500 characters", "", 500, offering(func(n int) api.NewCandidate { return api.NewCandidate{Revision: accents(n)} })},
	{"a contract's key", "100 characters", "", 100, once(func(p *project, n int) string { return refusalOf(p.agent.propose(accents(n), 0, promising("a"))) })},
	{"a contract's key", "100 characters", "", 100, proposing(func(n int) string { return string(promising(accents(n)).json()) })},
	{"a contract's key", "100 characters", "", 100, once(func(p *project, n int) string {
		return refusalOf(p.admin.postPolicy(n-99, "environments: {"+accents(n)+": {}}"))
	})},
	{"patterns in a", "200", "", 200, proposing(func(n int) string { return scopeOf(joined(n, "a#", ",")) })},
	{"patterns in a", "200", "", 200, proposing(func(n int) string {
		return string(contractOf(inWords("a").checked(checkDoc{DependsOn: numbered("a", n)})).json())
	})},
	{"patterns in a", "100", "", 100, proposing(func(n int) string { return scopeOf(`"{` + joined(n, "a#", ",") + `}"`) })},
	{"conditions in", "100", "", 100, proposing(func(n int) string { return "title: T\neffects: {verify: [" + joined(n, "Step # holds", ",") + "]}" })},
	{"a [spec]", "1 MiB", "", mebibyte, once(func(p *project, n int) string {
		return refusalOf(p.agent.pushSpec(orders, filled(n, "# Lockers\n\n## Requirements\n\n- **FR-1**: It MUST open.\n\n", "\n")))
	})},
	{"an effect |", "64 KiB", "", 64 << 10, askingFor(func(n int) api.NewEffect {
		return api.NewEffect{EffectSpec: api.EffectSpec{Operation: "read", Target: letters(n)}}
	})},
	{"an effect |", "256 KiB", "", 256 << 10, askingFor(func(n int) api.NewEffect {
		return api.NewEffect{EffectSpec: api.EffectSpec{Operation: "read", Target: "a", Parameters: mustJSON(letters(n - 2))}}
	})},
	{"an effect |", "1,000,000,000", "", 1e9, askingFor(func(n int) api.NewEffect { return api.NewEffect{EffectSpec: readList, Cost: float64(n)} })},
	{"an effect |", "64-bit float", "more digits than can be kept", 1 << 53, askingFor(func(n int) api.NewEffect {
		return api.NewEffect{EffectSpec: api.EffectSpec{Operation: "read", Target: "a", Parameters: mustJSON([]int{n})}}
	})},
	{"a project's templates", "64 KiB", "", 64 << 10, publishing(func(n int) string { return filled(n, copyTemplate+"#", "") })},
	{"a project's templates", "50", "", 50, publishing(func(n int) string {
		return "title: T\nparameters: [" + joined(n, "{name: p#}", ",") + "]\ncontract: {title: T, obligations: [{id: a, statement: '" + joined(n, "{{p#}}", " ") + "'}]}"
	})},
	{"a project's templates", "10,000 characters", "", 10_000, func(_ *testing.T, p *project) trial {
		p.admin.publishTemplate("copy", 0, copyTemplate).ok()
		return func(n int) string { return refusalOf(p.agent.fillTemplate("copy", saying(accents(n)))) }
	}},
	{"notification channels", "2,000 characters", "", 2000, func(t *testing.T, p *project) trial {
		start := startReceiver(t, http.StatusOK).url + "/"
		return func(n int) string {
			return refusalOf(post[api.Channel](p.admin, "/notifications/channels", api.NewChannel{Medium: record.Slack, Name: fmt.Sprint(n), URL: start + accents(n-len(start))}))
		}
	}},
	{"the period of", "366 days", "366d", 366 * 24, once(func(p *project, hours int) string {
		return refusalOf(get[json.RawMessage](p.admin, fmt.Sprintf("/worth?period=%dh", hours)))
	})},
}

// projectBounds are on what piles up.
var projectBounds = []bound{
	{"contracts that a version includes", "50", "", 50, func(_ *testing.T, p *project) trial {
		// One that is included in turn counts too.
		pins := []string{p.propose("below", promising("a")).Key + "@1"}
		pins[0] = p.propose("above", promising("a").including(pins[0])).Key + "@1"
		return func(n int) string {
			for len(pins) < n-1 {
				pins = append(pins, p.propose(fmt.Sprint("c", len(pins)), promising("a")).Key+"@1")
			}
			return refusalOf(p.agent.propose(fmt.Sprint("top", n), 0, promising("a").including(pins...)))
		}
	}},
	{"contracts that a version includes", "8 levels", "", 8, func(_ *testing.T, p *project) trial {
		p.propose("c0", promising("a"))
		return adding(func(i int) string {
			return refusalOf(p.agent.propose(fmt.Sprint("c", i+1), 0, promising("a").including(fmt.Sprintf("c%d@1", i))))
		})
	}},
	{"contracts that a version includes", "100 questions", "", 100, once(func(p *project, n int) string {
		var allowing, forbidding contract.Effects
		for _, target := range numbered("a", n) {
			allowing.Allow = append(allowing.Allow, action.Permit{Operation: "read", Target: target})
			forbidding.Forbid = append(forbidding.Forbid, action.Ban{Operation: "read", Target: target})
		}
		below := p.propose(fmt.Sprint("below", n), promising("a").withEffects(forbidding))
		return shortOf(n, len(stillOpen(p.propose(fmt.Sprint("above", n), promising("a").withEffects(allowing).including(below.Key+"@1")))), "questions")
	})},
	{"revisions with a check's inputs", "20", string(gate.TooMuchTrouble), 20, func(_ *testing.T, p *project) trial {
		p.agree(orders, inFolders("totals"))
		same := func() api.Candidate { return p.having(p.submit(orders), "totals=same") }
		p.passed(same(), "totals")
		return adding(func(i int) string {
			p.reviewer.classify(p.ci.upload(same(), failing("totals")).ok(), record.EnvironmentDrift).ok()
			if i < 19 {
				return ""
			}
			p.passed(same(), "totals")
			if state := p.admin.checkState(same(), production, "totals"); state.Reused == nil {
				return string(mustJSON(state.NotReused))
			}
			return ""
		})
	}},
	{"signers in a project", "50", "", 50, func(t *testing.T, p *project) trial {
		return adding(func(i int) string {
			return refusalOf(post[api.Signer](p.admin, "/signers", api.NewSigner{Name: fmt.Sprint("s", i), Key: newKey(t).public}))
		})
	}},
	{"a project's templates", "100", "", 100, func(_ *testing.T, p *project) trial {
		return adding(func(i int) string { return refusalOf(p.admin.publishTemplate(fmt.Sprint("t", i), 0, copyTemplate)) })
	}},
	{"notification channels", "20", "", 20, func(t *testing.T, p *project) trial {
		address := startReceiver(t, http.StatusOK).url
		return adding(func(i int) string {
			return refusalOf(post[api.Channel](p.admin, "/notifications/channels", api.NewChannel{Medium: record.Slack, Name: fmt.Sprint(i), URL: fmt.Sprint(address, "/", i)}))
		})
	}},
	{"a family of runs", "20 generations", "", 20, func(_ *testing.T, p *project) trial {
		last := p.running(ordinaryEffects())
		return adding(func(int) string {
			child := p.agent.startRun(api.NewRun{Parent: last.ID})
			if child.succeeded() {
				last = child.ok()
			}
			return refusalOf(child)
		})
	}},
	{"effects in a run's reply", "100", "100 effects", 100, func(_ *testing.T, p *project) trial {
		run := p.running(ordinaryEffects())
		deny := adding(func(i int) string {
			return refusalOf(p.agent.askEffect(run, api.EffectSpec{Operation: "drop", Target: fmt.Sprint(i)}).reply)
		})
		return func(n int) string { return deny(n) + shortOf(n, len(p.agent.readRun(run).Effects), "effects") }
	}},
	{"command lines that wait", "10,000", "", 10_000, func(t *testing.T, p *project) trial {
		_, err := p.server.sql(t).Exec(t.Context(), `INSERT INTO logins (id, hash, computer, code, expires_at)
			SELECT i, i::text::bytea, 'c', i, now() + interval '10 minutes' FROM generate_series(1, 9999) i`)
		noError(t, err)
		return func(int) string { return p.server.beginLogin(t) }
	}},
}

// shortOf stands for the refusal where a limit refuses nothing, and cuts a list.
func shortOf(want, got int, what string) string {
	if got == want {
		return ""
	}
	return fmt.Sprint("only ", got, " ", what)
}
