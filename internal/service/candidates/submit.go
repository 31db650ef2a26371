// Package candidates holds the operations on candidates and their evidence.
package candidates

import (
	"cmp"
	"context"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"assent/internal/api"
	"assent/internal/base/digest"
	"assent/internal/base/lazyregexp"
	"assent/internal/base/lists"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/service"
)

// Ops is the area's operations.
type Ops struct{ *service.Service }

var commitHash = lazyregexp.Regexp(`^[0-9a-fA-F]{7,64}$`)

// FoldRevision lowers the case of a commit's hash, so that one commit is never two revisions.
func FoldRevision(revision string) string {
	revision = strings.TrimSpace(revision)
	if commitHash().MatchString(revision) {
		return strings.ToLower(revision)
	}
	return revision
}

// Submit makes a candidate, unless it is one already, and adds to its revision's claims and authors.
func (o Ops) Submit(ctx context.Context, caller service.Caller, in api.NewCandidate) (api.Candidate, error) {
	in.Revision = FoldRevision(in.Revision)
	options := service.OnRevision(in.Revision)
	return service.WriteWith(ctx, o.Service, caller, in.Project, options, func(tx *service.Tx) (api.Candidate, error) {
		if err := validate.First(tx.Require("submit a candidate", access.Implementer, access.Verifier), validCandidate(in)); err != nil {
			return api.Candidate{}, err
		}
		keys := service.Map(slices.Concat(in.Contracts, in.Keeps, in.Deleted, in.Reverted), func(name string) string { key, _, _ := strings.Cut(name, "@"); return key })
		tx.SkipOthers()
		if err := tx.Load(ctx, keys, []string{in.Revision}); err != nil {
			return api.Candidate{}, err
		}
		submission, err := newSubmission(tx, in)
		if err == nil {
			submission.Fixes, err = knownProblems(ctx, tx, in.Fixes)
		}
		if err != nil {
			return api.Candidate{}, err
		}
		revision := tx.Revision(in.Revision)
		candidate := candidateFor(revision, in)
		if candidate.ID == "" {
			err = tx.Make(ctx, candidate)
		}
		submission.Candidate = candidate.ID
		moved := in.Preview != "" && in.Preview != cmp.Or(revision.Preview(), &record.Submission{}).Preview
		if moved {
			tx.Wake() // a check by hand may now be someone's turn
		}
		if err == nil && (moved || revision.Adds(submission)) {
			err = tx.Append(ctx, submission)
		}
		return View(tx, candidate), err
	})
}

func validCandidate(in api.NewCandidate) error {
	return validate.First(
		validate.Line("revision", in.Revision),
		validate.Each("contracts", in.Contracts, validate.Line),
		validate.Each("keeps", in.Keeps, validate.Line),
		validate.Each("deleted", in.Deleted, validate.Name),
		validate.Each("reverted", in.Reverted, validate.Name),
		validate.Each("fixes", in.Fixes, validate.Line),
		validate.Each("authors", in.Authors, validate.Email),
		validate.Each("capabilities", in.Capabilities, validate.Line),
		validate.Pairs("assumptions", in.Assumptions),
		validate.Optional("url", in.URL, validate.URL),
		validate.Optional("preview", in.Preview, validate.Line),
		validate.Optional("preview", in.Preview, validLink),
		validLinks(in.Links),
		validCommits(in),
	)
}

func validLinks(links record.Links) error {
	if links.PullRequest < 0 {
		return problem.Field("links.pull_request", "this must be a pull request's number")
	}
	kind := func(field, value string) error {
		return validate.OneOf(field, record.ForgeKind(value), record.ForgeKinds()...)
	}
	return validate.First(
		validate.Optional("links.forge", string(links.Forge), kind),
		validate.Optional("links.repository", links.Repository, validLink),
		validate.Optional("links.run", links.Run, validLink),
	)
}

func validLink(field, link string) error {
	if parsed, err := url.Parse(link); err == nil && parsed.User != nil {
		return problem.Field(field, "this has a name or a password in it, which everyone in the project could read; leave that out")
	}
	return validate.URL(field, link)
}

func validCommits(in api.NewCandidate) error {
	switch {
	case len(in.Commits) > api.MaxCommits:
		return problem.Field("commits", "list at most %d, and count the rest in commits_left_out", api.MaxCommits)
	case in.CommitsLeftOut < 0 || in.CommitsLeftOut > math.MaxInt32:
		return problem.Field("commits_left_out", "this must be a count of commits")
	}
	return validate.Each("commits", in.Commits, validCommit)
}

func validCommit(field string, c record.Commit) error {
	return validate.First(validate.Line(field+".id", c.ID), validate.Optional(field+".subject", c.Subject, validate.Line))
}

// unlisted returns the commits that the revision does not list yet, each once.
func unlisted(revision *facts.Revision, commits []record.Commit) (fresh []record.Commit) {
	listed := map[string]bool{}
	for _, c := range revision.Commits() {
		listed[c.ID] = true
	}
	for _, c := range commits {
		if id := FoldRevision(c.ID); !listed[id] {
			fresh, listed[id] = append(fresh, record.Commit{ID: id, Subject: strings.TrimSpace(c.Subject)}), true
		}
	}
	return fresh
}

func newSubmission(tx *service.Tx, in api.NewCandidate) (*record.Submission, error) {
	authors := service.Map(in.Authors, access.FoldEmail)
	if tx.Member.Rights.Has(access.Implementer) {
		authors = append(authors, tx.Member.ID, tx.Member.Email, tx.Member.Owner)
	}
	submission := &record.Submission{
		Revision: in.Revision, Subject: strings.TrimSpace(in.Subject), URL: in.URL, Preview: in.Preview, Links: in.Links,
		Commits: unlisted(tx.Revision(in.Revision), in.Commits), CommitsLeftOut: in.CommitsLeftOut,
		Authors: slices.DeleteFunc(validate.Set(authors), func(author string) bool { return author == "" }),
	}
	// A file may have been deleted before it was ever proposed.
	gone := func(key string) bool { return tx.Contract(key) == nil || tx.Contract(key).Retired() }
	submission.Deleted = slices.DeleteFunc(validate.Set(in.Deleted), gone)
	submission.Reverted = slices.DeleteFunc(validate.Set(in.Reverted), gone)
	var err error
	if submission.Tree, err = treeOf(in.Revision, in.CommitObject); err != nil {
		return nil, err
	}
	err = validate.Each("keeps", in.Keeps, func(field, name string) error {
		kept, err := parseClaim(tx, field, name)
		if err != nil {
			return err
		}
		history := tx.Contract(kept.Contract)
		if kept.Version == 0 || !slices.ContainsFunc(history.Promises, func(p *record.Promise) bool { return p.Standing && history.Descends(p.Version, kept.Version) }) {
			return problem.Field(field, "%.120q stands in no environment; give key@version, or claim it under contracts", name)
		}
		submission.Keeps = append(submission.Keeps, kept)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return submission, validate.Each("contracts", in.Contracts, func(field, name string) error {
		claim, err := parseClaim(tx, field, name)
		if err == nil && claim.Version == 0 {
			claim.Version = tx.Contract(claim.Contract).Latest()
		}
		if !slices.Contains(submission.Claims, claim) {
			submission.Claims = append(submission.Claims, claim)
		}
		return err
	})
}

// knownProblems returns some ids as a set, or refuses the first that is no problem's.
func knownProblems(ctx context.Context, tx *service.Tx, ids []string) ([]string, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	known, err := tx.Q.ListKnownProblems(ctx, tx.Key, ids)
	if err != nil {
		return nil, err
	}
	return validate.Set(ids), validate.Each("fixes", ids, func(field, id string) error {
		if !slices.Contains(known, id) {
			return problem.Field(field, "this project has no problem %.120q; its id is on its page, under Technical details", id)
		}
		return nil
	})
}

// parseClaim reads key@2, or a bare key as version 0, of a contract that is loaded.
func parseClaim(tx *service.Tx, field, name string) (record.Claim, error) {
	key, number, numbered := strings.Cut(name, "@")
	history := tx.Contract(key)
	if history == nil {
		return record.Claim{}, problem.Field(field, "this project has no contract %.120q; propose it first, with assent contract push", key)
	}
	version, err := strconv.Atoi(number)
	if numbered && (err != nil || !history.Has(version)) {
		return record.Claim{}, problem.Field(field, "the contract %s has no version %.20q; its latest is %d", key, number, history.Latest())
	}
	return record.Claim{Contract: key, Version: version}, nil
}

// candidateFor returns the candidate that a submission describes. It has no id if it is new.
func candidateFor(revision *facts.Revision, in api.NewCandidate) *record.Candidate {
	candidate := &record.Candidate{Revision: in.Revision, Capabilities: validate.Set(in.Capabilities), Assumptions: maps.Clone(in.Assumptions)}
	if newest := revision.Newest(); newest != nil {
		if in.Capabilities == nil {
			candidate.Capabilities = newest.Capabilities
		}
		if in.Assumptions == nil {
			candidate.Assumptions = newest.Assumptions
		}
	}
	candidate.Digest = digest.Of(struct {
		Revision     string            `json:"revision"`
		Capabilities []string          `json:"capabilities,omitempty"`
		Assumptions  map[string]string `json:"assumptions,omitempty"`
	}{candidate.Revision, candidate.Capabilities, candidate.Assumptions})
	known := lists.Find(revision.Candidates, func(c *record.Candidate) bool { return c.Digest == candidate.Digest })
	return cmp.Or(known, candidate)
}
