package contracts

import (
	"cmp"
	"slices"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// turns lists what the latest version waits for. Each thing for the same people is listed once.
func (b *board) turns(history *contract.History, progress api.Progress, build *api.Build) (distinct []api.Turn) {
	all, home := b.toAnswer(history), b.home(history, history.Latest())
	switch progress {
	case api.Asked:
		all = append(all, b.toAgree(history)...)
	case api.Agreed:
		if b.reverted(history, history.Latest(), home) {
			all = append(all, b.turn(access.Requester, access.Authority{}, "retire it, or ask for it to be put back", ""))
		} else {
			all = append(all, b.turn(access.Implementer, access.Authority{}, "build it", ""))
		}
	case api.Built, api.Verified:
		all = append(all, b.toRelease(history.Key, progress, build)...)
	case api.Released:
		if home.Recorded() {
			turn := b.turn(access.Deployer, access.Authority{}, "deploy it to "+home.Environment, b.tx.URL("releases", home.Active.ID))
			turn.Yours = len(b.tx.Member.Rights.In(home.Environment, access.Deployer)) > 0
			all = append(all, turn)
		}
	case api.Live:
	}
	for _, turn := range append(all, b.toMend(history)...) {
		if !slices.ContainsFunc(distinct, func(t api.Turn) bool {
			return t.To == turn.To && t.Role == turn.Role && t.Yours == turn.Yours && slices.Equal(t.Names, turn.Names) && slices.Equal(t.Areas, turn.Areas)
		}) {
			distinct = append(distinct, turn)
		}
	}
	return distinct
}

func (b *board) toAnswer(history *contract.History) (turns []api.Turn) {
	for _, question := range history.Questions {
		if !question.Consequential || history.Asked(question, history.Latest()).Status != contract.Open {
			continue
		}
		url := b.tx.URL("questions", question.ID)
		switch {
		case slices.Contains(b.withBuilders, question.ID):
			turns = append(turns, b.turn(access.Implementer, access.Authority{}, "reply to a question", url))
		case b.doubts[question.ID] == nil:
			turns = append(turns, b.turn(access.Requester, history.QuestionAuthority(question), "answer a question", url))
		case question.By.IsModel():
			turns = append(turns, api.Turn{Role: access.Implementer, To: "explain a question", Yours: Explains(b.tx, question, b.doubts[question.ID]), URL: url})
		default:
			turns = append(turns, api.Turn{Role: access.Implementer, Names: []string{question.By.Name}, To: "explain a question", Yours: Explains(b.tx, question, b.doubts[question.ID]), URL: url})
		}
	}
	return turns
}

func (b *board) toAgree(history *contract.History) (turns []api.Turn) {
	latest := history.Latest()
	if history.Emptied(latest) {
		return []api.Turn{b.turn(access.Requester, history.WholeAuthority(), "retire it, or add a commitment", "")}
	}
	if history.Definition(latest).Draft() {
		return []api.Turn{b.turn(access.Implementer, access.Authority{}, "propose its commitments", "")}
	}
	for _, clause := range history.Clauses(latest) {
		switch {
		case clause.Accepted || len(clause.Open) > 0:
		case history.Declined(latest, clause) != nil:
			turns = append(turns, b.turn(access.Implementer, access.Authority{}, "propose something else for what was declined", ""))
		default:
			turns = append(turns, b.turn(access.Requester, history.Authority(latest, clause), "accept commitments", VersionURL(b.tx, history.Key, latest)))
		}
	}
	return turns
}

// toCheck and toClear say what each role does about a check that has not passed, and about all else
// that holds a release.
var (
	toCheck = map[access.Role]string{
		access.Requester: "check it by hand", access.Reviewer: "look at its checks", access.Verifier: "run its checks", access.Implementer: "make its checks pass",
	}
	toClear = map[access.Role]string{access.Reviewer: "review its release"}
)

func (b *board) toRelease(key string, progress api.Progress, build *api.Build) (turns []api.Turn) {
	authority, revision := access.Authority{Environments: []string{build.Environment}}, b.tx.Revision(build.Candidate.Revision)
	add := func(role access.Role, to, url string) {
		policy := b.tx.Policy.Environment(authority.Environments[0])
		barred := func(who access.Actor) bool {
			return role == access.Reviewer && policy != nil && !policy.SelfReview && revision.Authorship(policy.Name).WroteAll(who) ||
				to == toCheck[access.Requester] && b.tooClose(revision, who, build.Environment)
		}
		turn := b.turnOf(role, authority, to, url, barred)
		turns = append(turns, turn)
	}
	reasons := b.try(revision.Name, build.Environment).Reasons
	if progress == api.Built {
		for _, r := range reasons {
			switch {
			case r.Contract != key || r.Check == "":
			case r.FileDeleted:
				add(access.Requester, "retire it, since its file was deleted", "")
			case r.ByHand() && b.waivesOwn(revision, build.Environment, key):
				add(access.Reviewer, "waive a check of your own work, or have someone else do it", build.Candidate.Page)
			default:
				add(r.ClearedBy, cmp.Or(toCheck[r.ClearedBy], "see to its checks"), "")
			}
		}
		return turns
	}
	if slices.ContainsFunc(reasons, func(r reason.Reason) bool { return r.Code == reason.ReviewerRejected }) {
		add(access.Implementer, "mend what a reviewer rejected", build.Candidate.Page)
		return turns
	}
	for _, held := range b.held {
		if held.Transition.Release.Revision != revision.Name || held.Decision == nil {
			continue
		}
		for _, r := range held.Decision.Reasons {
			authority.Environments = []string{held.Transition.Environment}
			if !r.Waived && !b.cleared(held.Transition, r) {
				add(r.ClearedBy, cmp.Or(toClear[r.ClearedBy], "clear what holds its release"), b.tx.URL("transitions", held.Transition.ID))
			}
		}
	}
	if len(turns) == 0 {
		to := "release it to " + build.Environment
		if slices.ContainsFunc(revision.Releases, func(r *record.Release) bool { return r.Environment == build.Environment }) {
			to = "decide whether it goes back to " + build.Environment
		}
		add(access.Deployer, to, build.Candidate.Page)
	}
	return turns
}

// cleared reports whether a contract's reason has gone since a held transition was last evaluated.
func (b *board) cleared(held *record.Transition, r reason.Reason) bool {
	return r.Contract != "" && !slices.ContainsFunc(b.try(held.Release.Revision, held.Environment).Reasons, func(now reason.Reason) bool {
		return now.Contract == r.Contract && now.Code == r.Code
	})
}

func (b *board) turn(role access.Role, authority access.Authority, to, url string) api.Turn {
	return b.turnOf(role, authority, to, url, func(access.Actor) bool { return false })
}

// turnOf names people only for the roles that no machine holds, since the grants alone list all of those.
func (b *board) turnOf(role access.Role, authority access.Authority, to, url string, barred func(access.Actor) bool) api.Turn {
	turn := api.Turn{Role: role, Areas: authority.Areas, To: to, URL: url, Yours: b.tx.Member.Rights.Has(role)}
	if !role.NeedsPerson() {
		return turn
	}
	turn.Yours = b.tx.Member.Rights.Over(authority, role) != nil && !barred(b.tx.Member.Actor)
	may := func(email string, held access.Rights) bool {
		return held.Over(authority, role) != nil && !barred(access.Actor{Email: email})
	}
	for _, email := range b.tx.FewHolding(role, may) {
		turn.Names = append(turn.Names, cmp.Or(b.names[email], email))
	}
	return turn
}
