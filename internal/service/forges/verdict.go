package forges

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/base/text"
	"assent/internal/infra/forge"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
	"assent/internal/service"
	"assent/internal/service/transitions"
)

// verdict is all that a status and a comment say of a commit.
type verdict struct {
	api.BranchVerdict
	// checked is unset until a job has run assent check on it. Only Revision and URL are then set.
	checked  bool
	fromFork bool
	// retargeted is set, and checked is not, if it was checked for a target that left out some of its commits.
	retargeted bool
	// brings has the keys of the contracts of which it claims a version that does not stand yet.
	brings []string
	// weaker holds the commitments that those versions weaken or drop.
	weaker []api.ChangedCommitment
	// requesters names those who can do what it waits for, if they are few and all are known.
	requesters []string
}

func (p *pass) judge(ctx context.Context, commit string) (verdict, error) {
	return service.Read(ctx, p.service, service.System(), p.Record.Project, func(tx *service.Tx) (verdict, error) {
		v := verdict{BranchVerdict: api.BranchVerdict{Revision: commit, URL: tx.URL()}}
		if err := tx.LoadRevisions(ctx, commit); err != nil {
			return v, err
		}
		revision := tx.Revision(commit)
		candidate := revision.Checked()
		if candidate == nil {
			return v, nil
		}
		v.checked, v.BranchVerdict = true, transitions.JudgeBranch(tx, candidate, "", "")
		for _, claim := range revision.OwnClaims() {
			history := tx.Contract(claim.Contract)
			if standing := history.Standing(v.Environment); standing != claim.Version && !history.Retired() {
				v.brings = append(v.brings, claim.Contract)
				v.weaker = append(v.weaker, transitions.Weakened(history, standing, claim.Version)...)
			}
		}
		return v, v.nameRequesters(ctx, tx)
	})
}

func (v *verdict) nameRequesters(ctx context.Context, tx *service.Tx) error {
	asked := lists.Filter(v.Reasons, func(r reason.Reason) bool { return r.ClearedBy == access.Requester })
	emails := tx.FewHolding(access.Requester, func(_ string, held access.Rights) bool {
		return slices.ContainsFunc(asked, func(r reason.Reason) bool { return held.Over(v.authority(tx, r), access.Requester) != nil })
	})
	if len(emails) == 0 {
		return nil
	}
	names, err := tx.NamesByEmail(ctx)
	v.requesters = lists.Map(emails, func(email string) string { return cmp.Or(names[email], email) })
	return err
}

// authority returns what a requester's role must reach to clear a reason.
func (v *verdict) authority(tx *service.Tx, r reason.Reason) access.Authority {
	history := tx.Contract(r.Contract)
	switch {
	case history != nil && r.Code == reason.QuestionOpen:
		return history.QuestionAuthority(record.Find(history.Questions, r.Question))
	case history != nil && r.Code == reason.ClauseUnaccepted && history.Has(r.Version):
		clause := lists.Find(history.Clauses(r.Version), func(c contract.Clause) bool { return c.ID == r.Clause })
		return history.Authority(r.Version, clause)
	default:
		return access.Authority{Environments: []string{v.Environment}}
	}
}

// routine reports whether a status says all that there is to say.
func (v verdict) routine() bool {
	if !v.checked {
		return !v.fromFork
	}
	fixes := slices.ContainsFunc(v.Problems, func(p gate.ProblemState) bool { return p.Claimed })
	return v.Outcome == gate.BranchReady && len(v.NeedsReview)+len(v.brings) == 0 && !fixes
}

// status holds nobody's words, since it is as public as the repository.
func (v verdict) status() forge.Status {
	status := forge.Status{State: forge.Pending, URL: v.URL}
	switch {
	case v.retargeted:
		status.Description = "Its target has changed, and it now brings commits that were not checked. Push to it, or run assent check against the new target."
	case !v.checked && v.fromFork:
		status.Description = "A fork's job cannot sign in. A maintainer must push these commits to a branch here, and open a pull request from it."
	case !v.checked:
		status.Description = "Waiting for a job to run assent check on this commit. If its job cannot sign in, a maintainer must run that."
	case v.Outcome == gate.BranchRejected:
		status.State, status.Description = forge.Failure, "It would be rejected: "+v.rejection()+"."
	case v.Outcome == gate.BranchHeld:
		status.Description = "Waiting for " + v.waitsFor("a requester") + "."
	case v.toLookAt() > 0:
		status.State, status.Description = forge.Success, fmt.Sprintf("Ready, with %s for a reviewer to look at.", text.Count(v.toLookAt(), "thing"))
	default:
		status.State, status.Description = forge.Success, "Ready to merge."
	}
	return status
}

func (v verdict) toLookAt() int { return len(v.NeedsReview) + len(v.weaker) }

func (v verdict) rejection() string {
	failed := lists.Filter(v.Reasons, func(r reason.Reason) bool { return r.Code == reason.EvidenceViolated })
	if len(failed) == 0 {
		return "a reviewer has rejected this commit"
	}
	return text.Count(len(failed), "check") + " failed"
}

// waitsFor completes "Waiting for", in under 125 characters besides the requesters' names.
func (v verdict) waitsFor(requesters string) string {
	var all []string
	for _, role := range v.Next {
		switch role {
		case access.Requester:
			all = append(all, requesters+" to "+v.requestersTask())
		case access.Verifier:
			all = append(all, v.verifiersTask())
		case access.Implementer:
			all = append(all, "its author")
		case access.Reviewer: // a review of the pull request would not clear it
			all = append(all, "a reviewer to act in Assent")
		case access.Admin:
			all = append(all, "an admin")
		default:
			all = append(all, "a "+string(role))
		}
	}
	if last := len(all) - 1; last > 0 {
		return strings.Join(all[:last], ", ") + ", and for " + all[last]
	}
	return strings.Join(all, "")
}

func (v verdict) has(code reason.Code, clearedBy access.Role) bool {
	return slices.ContainsFunc(v.Reasons, func(r reason.Reason) bool { return r.Code == code && r.ClearedBy == clearedBy })
}

// needsRerun reports whether the job has run and its evidence no longer applies, as after an answer.
func (v verdict) needsRerun() bool { return v.has(reason.EvidenceStale, access.Verifier) }

func (v verdict) verifiersTask() string {
	if v.needsRerun() {
		return "a rerun of its job"
	}
	return "checks to run"
}

func (v verdict) requestersTask() string {
	switch {
	case v.has(reason.QuestionOpen, access.Requester):
		return "answer"
	case v.has(reason.ClauseUnaccepted, access.Requester):
		return "accept its commitments"
	default:
		return "look at it"
	}
}
