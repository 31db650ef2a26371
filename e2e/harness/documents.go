package harness

import (
	"encoding/json"
	"fmt"
	"html"
	"strings"
	"time"

	"assent/internal/api"
	"assent/internal/evidence"
	"assent/internal/model/contract"
)

// Orders is the key of the contract that most tests use.
const Orders = "orders"

// ContractDoc is a contract as its author writes it. Unlike the product's type, it leaves out what is unset.
type ContractDoc struct {
	Effects      contract.Effects `json:"effects,omitzero"`
	Title        string           `json:"title"`
	Intent       string           `json:"intent,omitempty"`
	Risk         contract.Risk    `json:"risk,omitempty"`
	Environments []string         `json:"environments,omitempty"`
	Capabilities []string         `json:"capabilities,omitempty"`
	Scope        *contract.Scope  `json:"scope,omitempty"`
	Includes     []string         `json:"includes,omitempty"`
	Obligations  []ObligationDoc  `json:"obligations,omitempty"`
}

type ObligationDoc struct {
	ID        string            `json:"id"`
	Statement string            `json:"statement"`
	Detail    string            `json:"detail,omitempty"`
	Origin    contract.Origin   `json:"origin,omitempty"`
	Strength  contract.Strength `json:"strength,omitempty"`
	Area      string            `json:"area,omitempty"`
	Checks    []CheckDoc        `json:"checks,omitempty"`
}

type CheckDoc struct {
	ID             string          `json:"id"`
	Method         contract.Method `json:"method"`
	Match          []string        `json:"match,omitempty"`
	Mentions       []string        `json:"mentions,omitempty"`
	MinCases       int             `json:"min_cases,omitempty"`
	Variants       []string        `json:"variants,omitempty"`
	PerEnvironment bool            `json:"per_environment,omitempty"`
	EveryRevision  bool            `json:"every_revision,omitempty"`
	MaxAge         string          `json:"max_age,omitempty"`
	DependsOn      []string        `json:"depends_on,omitempty"`
	contract.Criteria
}

// ContractOf returns a contract of standard risk that governs everywhere.
func ContractOf(obligations ...ObligationDoc) ContractDoc {
	return ContractDoc{Title: "Order history", Intent: "Customers should see what they have ordered.", Obligations: obligations}
}

// Promising returns a contract with one tested obligation for each id.
func Promising(ids ...string) ContractDoc { return ContractOf(Pluck(ids, TestedBy)...) }

func (d ContractDoc) WithRisk(risk contract.Risk) ContractDoc {
	d.Risk = risk
	return d
}

func (d ContractDoc) OnlyIn(environments ...string) ContractDoc {
	d.Environments = environments
	return d
}

func (d ContractDoc) JSON() api.Document { return MustJSON(d) }

// InWords returns an obligation without checks, which a person must attest.
func InWords(id string) ObligationDoc {
	return ObligationDoc{ID: id, Statement: "The promise about " + id + " is kept."}
}

// TestedBy returns an obligation with one test check of the same id, for the cases whose names start with it.
func TestedBy(id string) ObligationDoc { return InWords(id).Checked(CheckDoc{}) }

// Checked gives an obligation one check, under its own id. Without a method it is the check of TestedBy.
func (o ObligationDoc) Checked(check CheckDoc) ObligationDoc {
	check.ID = o.ID
	if check.Method == "" {
		check.Method = contract.Test
		if check.Match == nil {
			check.Match = []string{o.ID + "*"}
		}
	}
	o.Checks = []CheckDoc{check}
	return o
}

func (o ObligationDoc) InArea(area string) ObligationDoc {
	o.Area = area
	return o
}

func (o ObligationDoc) Saying(statement string) ObligationDoc {
	o.Statement = statement
	return o
}

// YesOrNo returns a consequential question on these obligations, with the options yes and no.
func YesOrNo(affects ...string) api.NewQuestion {
	return api.NewQuestion{
		Text: fmt.Sprintf("Do cancelled orders count, in case %d?", Serials.Add(1)), Why: "It changes what customers see.", Affects: affects,
		Options: []api.Option{{ID: "yes", Label: "Yes", Consequence: "They are listed."}, {ID: "no", Label: "No", Consequence: "They are hidden."}},
	}
}

// JunitReport returns one run's JUnit file. Its bytes are like no other run's: a repeat must reuse them.
func JunitReport(elements ...string) []byte {
	return fmt.Appendf(nil, "<?xml version=\"1.0\"?>\n<testsuites><testsuite name=\"shop\" id=\"%d\">\n%s\n</testsuite></testsuites>\n",
		Serials.Add(1), strings.Join(elements, "\n"))
}

// Passing and failing return a report in which every case ended the same way.
func Passing(names ...string) []byte { return JunitReport(Pluck(names, PassedCase)...) }
func Failing(names ...string) []byte { return JunitReport(Pluck(names, FailedCase)...) }

// PassedCase and those below are elements of a JunitReport. Cases have no class, so a case's name is its full name.
func PassedCase(name string) string  { return CaseElement(name, "") }
func FailedCase(name string) string  { return CaseElement(name, `<failure message="got 3, want 4"/>`) }
func SkippedCase(name string) string { return CaseElement(name, "<skipped/>") }
func FlakyCase(name string) string   { return CaseElement(name, `<flakyFailure message="timed out"/>`) }

const SuiteError = `<error message="the runner ran out of memory"/>`

func CaseElement(name, body string) string {
	return `<testcase name="` + html.EscapeString(name) + `">` + body + "</testcase>"
}

// ResultDoc is one result in Assent's own format.
type ResultDoc struct {
	Contract   string           `json:"contract"`
	Check      string           `json:"check"`
	Verdict    evidence.Verdict `json:"verdict"`
	Summary    string           `json:"summary,omitempty"`
	ValidUntil *time.Time       `json:"valid_until,omitempty"`
	Cases      []CaseDoc        `json:"cases,omitempty"`
	Observed   json.RawMessage  `json:"observed,omitempty"`
	evidence.Grounds
}

type CaseDoc struct {
	Name   string          `json:"name"`
	Status evidence.Status `json:"status"`
}

// ResultsFile returns a file in Assent's own format.
func ResultsFile(results ...ResultDoc) []byte {
	return MustJSON(map[string][]ResultDoc{"results": results})
}

// VerdictOn returns a file, like no other, with one verdict on a check of the contract "orders".
func VerdictOn(check string, verdict evidence.Verdict) []byte {
	return ResultsFile(ResultDoc{Contract: Orders, Check: check, Verdict: verdict, Summary: fmt.Sprintf("Look %d.", Serials.Add(1))})
}

func MustJSON[T any](value T) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

// PassOn returns a file with one satisfying result for a check of the contract "orders".
func PassOn(check string, grounds evidence.Grounds, cases ...CaseDoc) []byte {
	return ResultsFile(ResultDoc{Contract: Orders, Check: check, Verdict: evidence.Satisfies, Grounds: grounds, Cases: cases})
}

const PlainContract = `title: Order history
obligations:
  - id: totals
    statement: Totals include tax.
`

const AsControl = "control=true"

const HouseRules = "house-rules"

func (d ContractDoc) Including(pins ...string) ContractDoc {
	d.Includes = pins
	return d
}
