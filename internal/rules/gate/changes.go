package gate

import (
	"slices"

	"assent/internal/base/lists"
	"assent/internal/model/contract"
)

// History divides a release into its changes. Without one, the release is a single change.
type History struct {
	// Changes holds those that bear on this environment's service, oldest first. There may be none.
	Changes []Change `json:"changes"`
	// Touching has, by contract/check, the indexes of the changes that alter the files that a check depends on.
	// A check is left out unless the reports show why its files are not those of the last release.
	Touching map[string][]int `json:"touching,omitempty"`
}

// Change is a first-parent commit since the last release, with all that it brings.
type Change struct {
	ID      string `json:"id"`
	Subject string `json:"subject,omitempty"`
	// Authors holds emails, and Claims the keys of the governing contracts that it is for.
	Authors []string `json:"authors,omitempty"`
	Claims  []string `json:"claims,omitempty"`
	// Accounted is set if one of its claims is new, or all of them keep it to a scope.
	Accounted bool `json:"accounted,omitempty"`
	// Digest is what an approval of it is bound to.
	Digest string `json:"digest"`
	// In a project with a forge, it merged a PullRequest or is Direct. It is Unanswered while the forge does not say
	// how it was reviewed and what it claimed.
	PullRequest *PullRequest `json:"pull_request,omitempty"`
	Direct      bool         `json:"direct,omitempty"`
	Unanswered  bool         `json:"unanswered,omitempty"`
}

// ChangeState is where one change of a release stands.
type ChangeState struct {
	ID       string        `json:"id"`
	Subject  string        `json:"subject,omitempty"`
	Authors  []string      `json:"authors"`
	Claims   []string      `json:"claims,omitempty"`
	Risk     contract.Risk `json:"risk"`
	Required int           `json:"required"`
	// Approvals holds those that count for it, one for each person.
	Approvals []ChangeApproval `json:"approvals"`
	// AreasLacking lists those of the policy's areas from which it still needs one.
	AreasLacking []string `json:"areas_lacking,omitempty"`
	Digest       string   `json:"-"`
	areas        []string

	PullRequest *PullRequest `json:"pull_request,omitempty"`
	Direct      bool         `json:"direct,omitempty" doc:"Set if the forge says that it merged no pull request."`
	Unanswered  bool         `json:"unanswered,omitempty" doc:"Set while the forge does not say how it was reviewed, or no report has compared its pull request. It then needs at least one approval."`
}

// ChangeApproval is an approval that counts for a change.
type ChangeApproval struct {
	Review string `json:"review"`
	Person string `json:"person"`
	Name   string `json:"name"`
	Email  string `json:"email,omitempty"`
	// From is the earlier revision on whose release it was given, if it was not given on this one.
	From string `json:"from,omitempty"`
	// PullRequest is set if it was given there. Its Name is then the account's login.
	PullRequest int `json:"pull_request,omitempty"`
}

// Lacking returns how many more approvals the change needs, at least.
func (c ChangeState) Lacking() int {
	return max(c.Required-len(c.Approvals), min(len(c.AreasLacking), 1))
}

func (c ChangeState) title() string {
	if c.Subject == "" {
		return c.ID[:min(len(c.ID), 12)]
	}
	return "“" + c.Subject + "”"
}

// ToApprove returns the digests of the changes that need approval. A review keeps them, so that it can
// stand for those changes in a later release.
func (e *Evaluation) ToApprove() (digests []string) {
	for _, c := range e.Changes {
		if c.Required > 0 {
			digests = append(digests, c.Digest)
		}
	}
	return digests
}

// MostChanges is how many changes a reason lists.
const MostChanges = 100

func titles(changes []ChangeState) string {
	return listedOf(lists.Map(first(changes, mostListed), ChangeState.title), len(changes))
}

// weighChanges gives each change the highest risk among the contracts that it claims or does not leave
// untouched, and the release the highest of theirs. It returns the keys of the contracts that count for none.
func (t *evaluator) weighChanges() (untouched []string) {
	changes := t.History.Changes
	t.changes = make([]ChangeState, len(changes))
	claimants := map[string][]int{}
	for i, c := range changes {
		t.changes[i] = ChangeState{ID: c.ID, Subject: c.Subject, Authors: append([]string{}, c.Authors...), Claims: c.Claims, Risk: contract.Low, Digest: c.Digest}
		if !c.Accounted {
			t.changes[i].Risk = t.Environment.UnclaimedRisk
		}
		for _, key := range c.Claims {
			claimants[key] = append(claimants[key], i)
		}
	}
	tallies := t.tallies
	for k := range t.Contracts {
		c, counted := &t.Contracts[k], false
		claimedBy := claimants[c.Key]
		all, some := t.touching(c, tallies[:len(c.Checks)])
		tallies = tallies[len(c.Checks):]
		for i := range changes {
			// What is new here does not bear on the changes before the first that claims it.
			inForce := c.Standing || len(claimedBy) == 0 || i > claimedBy[0]
			if has(claimedBy, i) || inForce && (all || some[i]) {
				t.changes[i].Risk, counted = t.changes[i].Risk.Higher(c.Risk), true
			}
		}
		if !counted && !c.Claimed {
			untouched = append(untouched, c.Key)
		}
	}
	t.risk = contract.Low
	for i := range t.changes {
		t.changes[i].Required = t.Environment.ApprovalsFor(t.changes[i].Risk)
		t.changes[i].areas = t.Environment.AreasFor(t.changes[i].Risk)
		t.weighForge(changes[i], &t.changes[i])
		t.risk = t.risk.Higher(t.changes[i].Risk)
	}
	return untouched
}

// touching says which changes do not leave a contract untouched: all of them, unless each of its `must`
// checks is either as it was released, or differs only by the files of some changes.
func (t *evaluator) touching(c *Contract, tallies []tally) (all bool, some map[int]bool) {
	all, some = true, map[int]bool{}
	for i := range tallies {
		check := &tallies[i]
		if check.check.Strength == contract.Should {
			continue
		}
		by, explained := t.History.Touching[c.Key+"/"+check.check.ID]
		switch {
		case check.asReleased():
		case check.check.Impacted || !explained:
			return true, nil
		default:
			for _, change := range by {
				some[change] = true
			}
		}
		all = false
	}
	return all, some
}

func has(sorted []int, i int) bool {
	_, found := slices.BinarySearch(sorted, i)
	return found
}
