package e2e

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

// orders is the key of the contract that most tests use.
const orders = "orders"

// contractDoc is a contract as its author writes it. Unlike the product's type, it leaves out what is unset.
type contractDoc struct {
	Effects      contract.Effects `json:"effects,omitzero"`
	Title        string           `json:"title"`
	Intent       string           `json:"intent,omitempty"`
	Risk         contract.Risk    `json:"risk,omitempty"`
	Environments []string         `json:"environments,omitempty"`
	Capabilities []string         `json:"capabilities,omitempty"`
	Scope        *contract.Scope  `json:"scope,omitempty"`
	Includes     []string         `json:"includes,omitempty"`
	Obligations  []obligationDoc  `json:"obligations,omitempty"`
}

type obligationDoc struct {
	ID        string            `json:"id"`
	Statement string            `json:"statement"`
	Detail    string            `json:"detail,omitempty"`
	Origin    contract.Origin   `json:"origin,omitempty"`
	Strength  contract.Strength `json:"strength,omitempty"`
	Area      string            `json:"area,omitempty"`
	Checks    []checkDoc        `json:"checks,omitempty"`
}

type checkDoc struct {
	ID             string          `json:"id"`
	Method         contract.Method `json:"method"`
	Match          []string        `json:"match,omitempty"`
	MinCases       int             `json:"min_cases,omitempty"`
	Variants       []string        `json:"variants,omitempty"`
	PerEnvironment bool            `json:"per_environment,omitempty"`
	EveryRevision  bool            `json:"every_revision,omitempty"`
	MaxAge         string          `json:"max_age,omitempty"`
	DependsOn      []string        `json:"depends_on,omitempty"`
	contract.Criteria
}

// contractOf returns a contract of standard risk that governs everywhere.
func contractOf(obligations ...obligationDoc) contractDoc {
	return contractDoc{Title: "Order history", Intent: "Customers should see what they have ordered.", Obligations: obligations}
}

// promising returns a contract with one tested obligation for each id.
func promising(ids ...string) contractDoc { return contractOf(pluck(ids, testedBy)...) }

func (d contractDoc) withRisk(risk contract.Risk) contractDoc {
	d.Risk = risk
	return d
}

func (d contractDoc) onlyIn(environments ...string) contractDoc {
	d.Environments = environments
	return d
}

func (d contractDoc) json() api.Document { return mustJSON(d) }

// inWords returns an obligation without checks, which a person must attest.
func inWords(id string) obligationDoc {
	return obligationDoc{ID: id, Statement: "The promise about " + id + " is kept."}
}

// testedBy returns an obligation with one test check of the same id, for the cases whose names start with it.
func testedBy(id string) obligationDoc { return inWords(id).checked(checkDoc{}) }

// checked gives an obligation one check, under its own id. Without a method it is the check of testedBy.
func (o obligationDoc) checked(check checkDoc) obligationDoc {
	check.ID = o.ID
	if check.Method == "" {
		check.Method = contract.Test
		if check.Match == nil {
			check.Match = []string{o.ID + "*"}
		}
	}
	o.Checks = []checkDoc{check}
	return o
}

func (o obligationDoc) inArea(area string) obligationDoc {
	o.Area = area
	return o
}

func (o obligationDoc) saying(statement string) obligationDoc {
	o.Statement = statement
	return o
}

// yesOrNo returns a consequential question on these obligations, with the options yes and no.
func yesOrNo(affects ...string) api.NewQuestion {
	return api.NewQuestion{
		Text: fmt.Sprintf("Do cancelled orders count, in case %d?", serials.Add(1)), Why: "It changes what customers see.", Affects: affects,
		Options: []api.Option{{ID: "yes", Label: "Yes", Consequence: "They are listed."}, {ID: "no", Label: "No", Consequence: "They are hidden."}},
	}
}

// junitReport returns one run's JUnit file. Its bytes are like no other run's: a repeat must reuse them.
func junitReport(elements ...string) []byte {
	return fmt.Appendf(nil, "<?xml version=\"1.0\"?>\n<testsuites><testsuite name=\"shop\" id=\"%d\">\n%s\n</testsuite></testsuites>\n",
		serials.Add(1), strings.Join(elements, "\n"))
}

// passing and failing return a report in which every case ended the same way.
func passing(names ...string) []byte { return junitReport(pluck(names, passedCase)...) }
func failing(names ...string) []byte { return junitReport(pluck(names, failedCase)...) }

// The elements of a junitReport. Cases have no class, so a case's name is its full name.
func passedCase(name string) string  { return caseElement(name, "") }
func failedCase(name string) string  { return caseElement(name, `<failure message="got 3, want 4"/>`) }
func skippedCase(name string) string { return caseElement(name, "<skipped/>") }
func flakyCase(name string) string   { return caseElement(name, `<flakyFailure message="timed out"/>`) }

const suiteError = `<error message="the runner ran out of memory"/>`

func caseElement(name, body string) string {
	return `<testcase name="` + html.EscapeString(name) + `">` + body + "</testcase>"
}

// resultDoc is one result in Assent's own format.
type resultDoc struct {
	Contract   string           `json:"contract"`
	Check      string           `json:"check"`
	Verdict    evidence.Verdict `json:"verdict"`
	Summary    string           `json:"summary,omitempty"`
	ValidUntil *time.Time       `json:"valid_until,omitempty"`
	Cases      []caseDoc        `json:"cases,omitempty"`
	Observed   json.RawMessage  `json:"observed,omitempty"`
	evidence.Grounds
}

type caseDoc struct {
	Name   string          `json:"name"`
	Status evidence.Status `json:"status"`
}

// resultsFile returns a file in Assent's own format.
func resultsFile(results ...resultDoc) []byte {
	return mustJSON(map[string][]resultDoc{"results": results})
}

// verdictOn returns a file, like no other, with one verdict on a check of the contract "orders".
func verdictOn(check string, verdict evidence.Verdict) []byte {
	return resultsFile(resultDoc{Contract: orders, Check: check, Verdict: verdict, Summary: fmt.Sprintf("Look %d.", serials.Add(1))})
}

func mustJSON[T any](value T) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
