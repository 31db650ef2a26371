package facts

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"assent/internal/base/lists"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// forgeReviews weighs the reviews of the pull requests in a release.
type forgeReviews struct {
	*Revision
	f       *gate.Facts
	said    *record.PullRequests
	merges  map[string]record.Merge
	authors Authorship
	people  map[int64]linked
}

// linked is the reviewer whose grants for an environment name an account. It has no rights if there is none.
type linked struct {
	access.Member
	// key is the same in all of this person's approvals, wherever they gave them.
	key string
}

// addForgeReviews adds the approvals and the requests for changes that were given at the forge. Assent's own
// approvals must be there already, so that nobody counts twice.
func (r *Revision) addForgeReviews(f *gate.Facts, subject Subject, changes []change, authors Authorship) {
	environment := f.Environment.Name
	if f.Rollback != nil || len(r.PullRequests) == 0 && r.project.Records.Connected() == nil {
		return
	}
	w := forgeReviews{r, f, r.saidFor(environment), mergesIn(r.Counting(environment)), authors, map[int64]linked{}}
	pulls, direct := map[string]*record.PullRequest{}, map[string]bool{}
	for i, pull := range w.said.Merged {
		pulls[pull.Merge] = &w.said.Merged[i]
	}
	for _, commit := range w.said.Direct {
		direct[commit] = true
	}
	waits := r.lastOwn(environment) == nil && r.project.Records.Connected() != nil
	// A job that has not compared a pull request has not claimed what it claimed, either.
	unanswered := func(commit string) bool {
		_, compared := w.merges[commit]
		return waits && !direct[commit] && (pulls[commit] == nil || pulls[commit].Unconfirmed || !compared)
	}
	if changes == nil {
		f.Unanswered = slices.ContainsFunc(r.unreleased(environment), func(c record.ReportedChange) bool { return unanswered(c.ID) })
	}
	released := r.releasedBefore(environment)
	for i, c := range ours(changes) {
		described, pull := &f.History.Changes[i], pulls[c.ID]
		described.Direct, described.Unanswered = direct[c.ID], unanswered(c.ID)
		if pull != nil && !bringsHistory(released, i) { // no pull request showed that history
			w.addApprovals(i, c, pull)
		}
	}
	if live := r.lastGood(environment); !subject.Released && (live == nil || live.Revision != r.Name) {
		w.addRefusals(changes, pulls)
	}
}

func reviewsIn(grant *record.Grant, environment string) bool {
	return len(access.Rights{grant.Right()}.In(environment, access.Reviewer)) > 0
}

func reviewID(pull *record.PullRequest, review record.ForgeReview) string {
	return fmt.Sprintf("pull/%d/%s", pull.Number, review.ID)
}

func (w forgeReviews) addApprovals(index int, c change, pull *record.PullRequest) {
	described := &w.f.History.Changes[index]
	described.PullRequest = &gate.PullRequest{Number: pull.Number, Title: pull.Title, URL: pull.URL, Unconfirmed: pull.Unconfirmed}
	if len(c.joined) > 0 {
		described.Subject = pull.Title
	}
	for _, review := range pull.Reviews {
		shown := gate.PullReview{ID: reviewID(pull, review), Login: review.By.Login, Verdict: review.Verdict, URL: review.URL, Flaw: w.unentitled(review)}
		if shown.Flaw == "" && review.Verdict == record.ForgeApproved {
			shown.Flaw = w.notOfTheMerge(index, pull, review)
		}
		described.PullRequest.Reviews = append(described.PullRequest.Reviews, shown)
		if shown.Flaw != "" || review.Verdict != record.ForgeApproved {
			continue
		}
		person := w.person(review.By)
		w.f.Approvals = append(w.f.Approvals, gate.Approval{
			Review: shown.ID, Person: person.key, Name: review.By.Login, Email: person.Email, At: review.At, PullRequest: pull.Number,
			Validity: w.project.validity(person.Rights), Bindings: w.f.Bindings, Covers: []int{index},
			Saw: lists.Map(review.Saw, func(look record.Look) string { return look.ID }), SawControlPlane: w.sawControlPlane(c, review),
			WroteRefused: w.wroteRefused(w.f, person.Actor), Areas: w.project.areasAtForge(&w.f.Environment, person.Actor, review.At),
		})
	}
}

// unentitled gives the flaw by which a verdict of either kind counts for nothing.
func (w forgeReviews) unentitled(review record.ForgeReview) gate.ReviewFlaw {
	switch person := w.person(review.By); {
	case review.Verdict == record.ForgeDismissed:
		return gate.ReviewDismissed
	case review.By.Bot:
		return gate.ReviewByBot
	case len(person.Rights) == 0:
		return gate.ReviewUnlinked
	case !w.project.reviewedAt(person.Actor, w.f.Environment.Name, "", review.At):
		return gate.ReviewTooEarly
	default:
		return ""
	}
}

// notOfTheMerge gives the flaw by which an approval is none of the change that was merged.
func (w forgeReviews) notOfTheMerge(index int, pull *record.PullRequest, review record.ForgeReview) gate.ReviewFlaw {
	merge, compared := w.merges[pull.Merge]
	all, some := w.authors.of(w.person(review.By).Actor)
	lacks := func(fork string) bool { return !slices.Contains(merge.Has, fork) }
	switch {
	case all || slices.Contains(some, index):
		return gate.ReviewByWriter
	case review.Commit == "":
		return gate.ReviewNoCommit
	case pull.Unconfirmed:
		return gate.ReviewUnconfirmed
	case !compared:
		return gate.ReviewUnproven
	case merge.Tree == "" || merge.Trees[review.Commit] != merge.Tree:
		return gate.ReviewOutdated
	case review.OtherTarget || slices.ContainsFunc(pull.Forks, lacks) || slices.ContainsFunc(review.Forks, lacks):
		return gate.ReviewLeftOut
	default:
		return ""
	}
}

// sawControlPlane reports whether the comment had shown every file of the control plane that the change alters.
func (w forgeReviews) sawControlPlane(c change, review record.ForgeReview) bool {
	var shown []string
	for _, look := range review.Saw {
		if look.Code == reason.ControlPlaneChanged {
			shown = append(shown, look.Paths...)
		}
	}
	if len(shown) == 0 {
		return false
	}
	plane := w.f.Environment.ControlPlane
	work := w.project.once([]string{"guarded", c.kept, plane.Key()}, func() PathWork { return PathWork{guarded: plane.Touched(c.paths)} })
	return !slices.ContainsFunc(work.guarded, func(path string) bool { return !slices.Contains(shown, path) })
}

func (w forgeReviews) person(account record.ForgeAccount) linked {
	person, known := w.people[account.ID]
	if known {
		return person
	}
	for _, grant := range w.project.Records.Grants {
		if a := grant.ForgeAccount; a == nil || a.ID != account.ID || a.Forge != w.said.Forge || !reviewsIn(grant, w.f.Environment.Name) {
			continue
		}
		// An account that an admin has since given to someone else is the last holder's alone.
		if holder := grant.Person(); holder.ID != person.ID || holder.Email != person.Email {
			person.Member = access.Member{Actor: holder}
		}
		person.Rights = append(person.Rights, grant.Right())
	}
	for _, grant := range w.project.Records.Grants {
		if grant.IsFor(person.Actor) {
			person.Aliases = append(person.Aliases, grant.Aliases...)
		}
	}
	person.key = cmp.Or(person.ID, person.Email)
	names := w.project.names(person.Actor)
	for _, a := range w.f.Approvals {
		if overlap(names, w.project.names(access.Actor{ID: a.Person, Email: a.Email})) {
			person.key = a.Person
			break
		}
	}
	w.people[account.ID] = person
	return person
}

// reviewedAt reports whether a person had a reviewer's grant for an environment at some time, which a forge gives to the second.
// If an area is given, the grant must carry it.
func (p *Project) reviewedAt(person access.Actor, environment, area string, at time.Time) bool {
	return slices.ContainsFunc(p.Records.Grants, func(grant *record.Grant) bool {
		revoked := func(r *record.Revocation) bool { return r.Subject == grant.ID && r.At.Before(at) }
		return grant.IsFor(person) && reviewsIn(grant, environment) && !grant.At.Truncate(time.Second).After(at) &&
			(area == "" || grant.Right().HasArea(area)) && !grant.Right().Expired(at) && !slices.ContainsFunc(p.Records.Revocations, revoked)
	})
}

// addRefusals adds each request for changes that still stands. It does so also where the release is a single change.
func (w forgeReviews) addRefusals(changes []change, pulls map[string]*record.PullRequest) {
	add := func(commit string, of []string) {
		pull := pulls[commit]
		if pull == nil {
			return
		}
		for _, review := range pull.Reviews {
			w.addRefusal(pull, review, commit, of)
		}
		for _, stacked := range pull.Stacked {
			for _, request := range stacked.Requests {
				if !approvedAfter(pull, request) {
					w.addRefusal(&record.PullRequest{Number: stacked.Number, Title: stacked.Title}, request, commit, of)
				}
			}
		}
		delete(pulls, commit)
	}
	for _, c := range ours(changes) {
		for _, commit := range append([]string{c.ID}, c.joined...) {
			add(commit, []string{c.ID})
		}
	}
	if changes == nil {
		for _, c := range w.unreleased(w.f.Environment.Name) {
			add(c.ID, nil)
		}
	}
}

// addRefusal adds a review of a pull request that a commit brought in, if it is a request for changes that counts.
func (w forgeReviews) addRefusal(pull *record.PullRequest, review record.ForgeReview, commit string, changes []string) {
	if review.Verdict == record.ForgeChangesRequested && w.unentitled(review) == "" {
		w.f.Refusals = append(w.f.Refusals, gate.Refusal{
			Record: reviewID(pull, review), Of: record.Commit{ID: commit, Subject: pull.Title}, PullRequest: pull.Number,
			Name: review.By.Login, Comment: review.Comment, Changes: changes,
		})
	}
}

// approvedAfter reports whether someone who requested changes to a stacked pull request then approved the last head
// of the one that it was merged into.
func approvedAfter(pull *record.PullRequest, request record.ForgeReview) bool {
	return slices.ContainsFunc(pull.Reviews, func(review record.ForgeReview) bool {
		return review.By.ID == request.By.ID && review.Verdict == record.ForgeApproved && review.Commit == pull.Head && review.At.After(request.At)
	})
}
