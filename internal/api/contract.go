package api

import (
	"slices"

	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// InContract addresses a contract.
type InContract struct {
	InProject
	Key string `path:"key" json:"-"`
}

// InVersion addresses one version of a contract.
type InVersion struct {
	InContract
	Version int `path:"version" json:"-"`
}

// NewVersion proposes a version. Base 0 creates the contract.
type NewVersion struct {
	InContract
	Base     int      `json:"base"`
	Document Document `json:"document"`
	Name     string   `json:"name,omitempty" doc:"The name of the file, if the document is the text of a spec."`
	Earlier  Names    `json:"earlier,omitempty" doc:"As for match."`
}

// NewContract creates a contract. It is NewVersion with base 0, for a form that asks for the key.
type NewContract struct {
	InProject
	Key      string   `json:"key"`
	Document Document `json:"document"`
}

// NewRequest asks for something in plain words. Its title and key are made from them.
type NewRequest struct {
	InProject
	Text string `json:"text"`
}

// InObligation addresses an obligation of a contract's latest version.
type InObligation struct {
	InContract
	ID string `path:"id" json:"-"`
}

// NewObligation proposes the next version, with one obligation more.
type NewObligation struct {
	InContract
	Base      int    `json:"base"`
	Statement string `json:"statement"`
	Detail    string `json:"detail,omitempty"`
}

// Rewording proposes the next version, with other words for one obligation.
type Rewording struct {
	InObligation
	Base        int    `json:"base"`
	Statement   string `json:"statement"`
	Detail      string `json:"detail,omitempty" doc:"Left out, it stays as it is."`
	ClearDetail bool   `json:"clear_detail,omitempty" doc:"Drop the present detail, even if no other is given."`
}

// Removal proposes the next version, without one obligation.
type Removal struct {
	InObligation
	Base int `json:"base"`
}

// Obligation is one obligation of a contract's latest version.
type Obligation struct {
	contract.Obligation
	Contract ContractSummary `json:"contract"`
	CanEdit  Permit          `json:"can_edit"`
}

// FindContracts asks for the contracts.
type FindContracts struct {
	SearchIn
	Progress    Progress `query:"progress" json:"-" doc:"asked, agreed, built, verified, released or live, for the request or for its change. A retired contract is at none."`
	UnclaimedBy string   `query:"unclaimed_by" json:"-" doc:"A revision. Only the accepted, unreleased contracts that the caller proposed, and that it does not claim."`
}

// FindVersion asks which version a checkout's file stands for, and proposes it if there is none.
type FindVersion struct {
	InContract
	Document Document `json:"document"`
	Name     string   `json:"name,omitempty" doc:"The name of the file, if the document is the text of a spec."`
	Earlier  Names    `json:"earlier,omitempty" doc:"The digests of the file's earlier texts on its branch, oldest first. A new version descends from the last that is known."`
	// ReleaseTo is left out by dry runs, since a branch that is not merged yet drops nothing.
	ReleaseTo string `json:"release_to,omitempty" doc:"The environment that the file is about to be released to. If another branch's version stands there, one that descends from it is proposed."`
}

// FindVersions asks which versions some files of a checkout stand for. It proposes nothing.
type FindVersions struct {
	InProject
	Files     []ContractFile `json:"files"`
	ReleaseTo string         `json:"release_to,omitempty" doc:"The environment that the files are about to be released to."`
}

// ContractFile is a checkout's file, by its text or by its digest.
type ContractFile struct {
	Key      string   `json:"key"`
	Document Document `json:"document,omitempty"`
	Digest   string   `json:"digest,omitempty" doc:"In place of a document in Assent's own format: the digest that its version has."`
	Name     string   `json:"name,omitempty" doc:"The name of the file, if the document is the text of a spec."`
	Earlier  Names    `json:"earlier,omitempty" doc:"The digests of the file's earlier texts on its branch, oldest first."`
}

// FoundVersion is the newest version that equals a document.
type FoundVersion struct {
	Key      string `json:"key"`
	Version  int    `json:"version"`
	Proposed bool   `json:"proposed"`
	// Claim is unset for a version that is standing or outdated wherever it governs, or is retired.
	Claim     bool     `json:"claim"`
	Retired   bool     `json:"retired"`
	Outdated  bool     `json:"outdated,omitempty" doc:"Set if a version that descends from it stands somewhere."`
	Unvisited []string `json:"never_released_in,omitempty" doc:"Set if the version needs a claim only for these environments, which have had no release or, if it is outdated, none that brought it."`
}

// ClaimedFor reports whether a checkout claims the version in a command that names an environment, or none.
func (f FoundVersion) ClaimedFor(environment string) bool {
	return f.Claim && (len(f.Unvisited) == 0 || slices.Contains(f.Unvisited, environment))
}

// Accept commits to clauses of a version, all or none.
type Accept struct {
	InContract
	Version        int      `json:"version"`
	Clauses        []string `json:"clauses" doc:"Digests."`
	UnlessDeclined bool     `json:"unless_declined,omitempty" doc:"Accept nothing if one of them has been declined. Otherwise, naming it accepts it after all."`
}

// Refuse declines clauses of a version, or retires the contract.
type Refuse struct {
	InContract
	Version int      `json:"version"`
	Clauses []string `json:"clauses,omitempty" doc:"Digests to decline. None is all that wait for the caller."`
	Comment string   `json:"comment"`
}

// Progress is a request's stage, in a requester's words.
type Progress string

// The steps of a request, in order.
const (
	Asked    Progress = "asked"
	Agreed   Progress = "agreed"
	Built    Progress = "built"
	Verified Progress = "verified"
	Released Progress = "released"
	Live     Progress = "live"
)

// Steps lists the steps of a request, in order.
func Steps() []Progress { return []Progress{Asked, Agreed, Built, Verified, Released, Live} }

// Turn is something that a request waits for, and who can do it.
type Turn struct {
	Role access.Role `json:"role"`
	// Names are of those who can, if they are few and all are known.
	Names []string `json:"names,omitempty"`
	Areas []string `json:"areas,omitempty"`
	// To finishes "Waiting for them to".
	To    string `json:"to"`
	Yours bool   `json:"yours"`
	// URL is the page on which it is done, unless that is the contract's own.
	URL string `json:"url,omitempty"`
}

// ContractSummary is one version of a contract, in brief.
type ContractSummary struct {
	Key      string     `json:"key"`
	Title    string     `json:"title"`
	Version  int        `json:"version"`
	Latest   int        `json:"latest"`
	Parents  []int      `json:"parents,omitempty" doc:"The versions that it descends from, if a branch's file made it. Any other follows the one before."`
	Accepted bool       `json:"accepted"`
	Draft    bool       `json:"draft"`
	Stage    gate.Stage `json:"stage"`
	// Readiness is derived. ReadinessNext says in plain words what would move it on.
	Readiness     contract.Readiness `json:"readiness"`
	ReadinessNext string             `json:"readiness_next,omitempty"`
	// StandingIn lists the environments in which this is the standing version.
	StandingIn   []string `json:"standing_in"`
	RolledBackIn []string `json:"rolled_back_in,omitempty" doc:"Those of them that were rolled back to a release from before it."`
	// LiveIn and ReleasedIn are about the request as a whole, but in a list of versions and for an earlier version.
	LiveIn        []string `json:"live_in" doc:"The environments in which it runs: its deployment succeeded, it was not withdrawn or replaced since, and it is not in doubt there."`
	ReleasedIn    []string `json:"released_in" doc:"The environments whose active release has it, deployed or not."`
	OpenQuestions int      `json:"open_questions"`
	Retired       *Note    `json:"retired,omitempty"`
	URL           string   `json:"url"`
	// Progress and WaitingFor are left out of a contract's list of versions.
	Progress   Progress   `json:"progress,omitempty"`
	Change     Progress   `json:"change,omitempty" doc:"How far the latest version has come, while progress is that of an earlier one which is live or released."`
	Doubt      gate.Doubt `json:"doubt,omitempty" doc:"unverified or reverted: why it may not work in the strictest environment that has it, though it is released or live."`
	WaitingFor []Turn     `json:"waiting_for,omitempty"`
	// Act says who proposed the version, or gave the answer that opened it.
	Act
}

// Contract is one version of a contract, whole.
type Contract struct {
	ContractSummary
	Document Document `json:"document"`
	YAML     string   `json:"yaml"`
	// Via says how the version came in, unless it was written by hand.
	Via *record.Via `json:"via,omitempty"`
	// Terms are the document's, with the defaults filled in.
	Terms contract.Terms `json:"terms"`
	WhoseWords
	Clauses   []Clause          `json:"clauses"`
	Questions []Question        `json:"questions"`
	Versions  []ContractSummary `json:"versions"`
	// Branches are the latest versions of other branches, if this is the latest of its own.
	Branches []ContractSummary `json:"branches,omitempty"`
	// Included are the versions that it includes, at any depth.
	Included []ContractSummary `json:"included,omitempty"`
	// LeftOut is set if this version lacks something that a person proposed, and nobody has decided on.
	LeftOut *LeftOut `json:"left_out,omitempty"`
	// Drafting is set on a server that has a model to draft with.
	Drafting *Drafting `json:"drafting,omitempty"`
	// Build is that of this version's release, while it is live or released. Else it is the newest candidate that claims it, if one does.
	Build *Build `json:"build,omitempty"`
	// LastStep is released until the version's strictest environment records a deployment, and then live.
	LastStep Progress   `json:"last_step"`
	Presence []Presence `json:"presence,omitempty" doc:"Where the request is and is not, the strictest environment first."`
	// Current is set on the latest version, while that or an earlier one is live or released.
	Current    *CurrentVersion       `json:"current,omitempty"`
	Pictures   map[string]Comparison `json:"pictures,omitempty" doc:"What each obligation's tests attached, by its id."`
	NewerBuild *Candidate            `json:"newer_build,omitempty" doc:"A build since the current release that claims the contract, or says that it fixes one of its problems."`
	// AtRisk lists the live releases that are at risk on this contract's account.
	AtRisk []Endangered `json:"at_risk,omitempty"`
	// ToCheck is set while the newest candidate that the contract governs lacks a person's word.
	ToCheck   *ToCheck `json:"to_check,omitempty"`
	CanEdit   Permit   `json:"can_edit"`
	CanRetire Permit   `json:"can_retire"`
	// Problems holds those that are not closed, oldest first.
	Problems       []ReportedProblem `json:"problems,omitempty"`
	ClosedProblems int               `json:"closed_problems,omitempty"`
	CanReport      Permit            `json:"can_report,omitzero" doc:"Whether the caller can report a problem."`
	Discussion
}

// LeftOut is a person's version, with those of its statements that a machine's later one lacks.
type LeftOut struct {
	Version    int      `json:"version"`
	Statements []string `json:"statements"`
	Act
}

// ToCheck is a candidate's review checks on one contract that have neither passed nor failed.
type ToCheck struct {
	Candidate Candidate     `json:"candidate"`
	Checks    []ReviewCheck `json:"checks"`
	CanAttest Permit        `json:"can_attest"`
	// Caveat is set if the caller's word that a check passes would not be enough, and says what would.
	Caveat string `json:"caveat,omitempty"`
}

// ReviewCheck is a check that waits for a person's word, with all the wording that its digest covers.
type ReviewCheck struct {
	gate.CheckState
	Detail string `json:"detail,omitempty"`
	// RestsOn holds each question that bears on it, followed by its answer.
	RestsOn []string `json:"rests_on,omitempty"`
	// EveryRevision is set if a pass does not stand for later releases.
	EveryRevision bool `json:"every_revision,omitempty"`
	// Environment is set if the word counts only for the one that it names.
	Environment string `json:"environment,omitempty"`
}

// NewContractAttestation is a person's word on one of a contract's review checks, as ToCheck showed it.
type NewContractAttestation struct {
	InContract
	Candidate   string           `json:"candidate"`
	Check       string           `json:"check"`
	Digest      string           `json:"digest"`
	Verdict     evidence.Verdict `json:"verdict"`
	Summary     string           `json:"summary,omitempty"`
	Environment string           `json:"environment,omitempty"`
}

// Build is a candidate's evidence on one contract, in the strictest environment that it governs.
type Build struct {
	Candidate   Candidate         `json:"candidate"`
	Environment string            `json:"environment"`
	Checks      []gate.CheckState `json:"checks"`
}

// Clause is a part of a version that is accepted on its own.
type Clause struct {
	ID       string              `json:"id"`
	Digest   string              `json:"digest"`
	Accepted bool                `json:"accepted"`
	Kind     contract.ClauseKind `json:"kind"`
	// Obligation is the one promised or, for a removal, the one dropped.
	Obligation *contract.Obligation `json:"obligation,omitempty"`
	// Place is set for an obligation that was read from a spec.
	Place *Place `json:"place,omitempty"`
	// Before and TermsBefore are what was last accepted, where this clause would replace it. They
	// read the same as now if only an answer changed.
	Before      *contract.Obligation `json:"before,omitempty"`
	TermsBefore *contract.Terms      `json:"terms_before,omitempty"`
	// Weakenings are the ways in which it promises less, or allows more, than what was last accepted or a requester proposed.
	Weakenings []contract.Weakening `json:"weakenings,omitempty"`
	// Areas are those that its signer needs.
	Areas []string `json:"areas,omitempty"`
	// RestsOn lists the questions whose answers the digest covers, and WaitsFor the open ones.
	RestsOn    []string    `json:"rests_on,omitempty"`
	WaitsFor   []string    `json:"waits_for,omitempty"`
	Commitment *Commitment `json:"commitment,omitempty"`
	Declined   *Note       `json:"declined,omitempty"`
	ClauseWords
	// NotByRule says why no rule accepted it, if the policy had one for its template.
	NotByRule string `json:"not_by_rule,omitempty"`
	// SignAs is the role under which the caller would sign, if they are entitled.
	SignAs     access.Role `json:"sign_as,omitempty"`
	CanAccept  Permit      `json:"can_accept"`
	CanDecline Permit      `json:"can_decline"`
}

// Commitment is someone's acceptance of one clause.
type Commitment struct {
	ID      string      `json:"id"`
	Version int         `json:"version"`
	Clause  string      `json:"clause"`
	Digest  string      `json:"digest"`
	Role    access.Role `json:"role"`
	Grants  []string    `json:"grants"`
	// Rule is set if a rule of the policy accepted it, under its sponsor's grants.
	Rule *record.ByRule `json:"rule,omitempty"`
	Act
}
