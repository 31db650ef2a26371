package spec

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"assent/internal/model/action"
)

// ticked stands in for the backticks that a raw string cannot hold.
func ticked(text string) string { return strings.ReplaceAll(text, "´", "`") }

var parcelsProse = ticked(`---
name: parcel-board
kind: responsibility
---

# Parcel board

### Goal

The depot knows where each parcel is.

### Requires

- ´scans´: what the handhelds saw

### Maintains

- ´parcels´: each parcel in the depot. ´shelf´ and ´ownerID´ are material, ´seen_at´ is immaterial.
- postcondition: no parcel MUST be on two shelves

#### late

Material: the due date, and carrier, kept on file for audits and claims. It is stale after fifteen minutes.

#### errors

Scans that matched no parcel.

### Continuity

- self-driven: look again every 6h, and at most once every minute

### Invariants

- No address leaves the depot.

### Environment

- ´DEPOT_KEY´: for now hunter2
- REGION=north-hunter2

### Tools

- ´cli:jq´: to read scans

### Shape

- ´self´: place parcels
- ´prohibited´: send_email, delete_parcel; guessing a shelf, or an owner
`)

func prose(kind, body string) string {
	return ticked("---\nname: n\nkind: " + kind + "\n---\n\n" + body + "\n")
}

func TestOpenProse(t *testing.T) {
	s := mustRead(t, parcelsProse)
	p, questions := versionOf(t, parcelsProse, nil)
	var got []string
	for _, o := range p.Obligations {
		got = append(got, fmt.Sprintf("%d %.26s %s %s %v", s.Lines[o.ID], o.ID, o.Checks[0].Method, o.Checks[0].MaxAge, o.Checks[0].Material))
	}
	mustEqual(t, "obligations", got, []string{
		"18 maintains.parcels state 6h [ownerID shelf]",
		"19 maintains.postcondition-no state 6h []",
		"21 maintains.facet.late state 15m [carrier due_date]",
		"25 maintains.facet.errors state 6h []",
		"35 invariants.no-address-leav review 0s []",
	})
	mustEqual(t, "about", []string{string(s.Format), p.Title, p.Intent}, []string{"openprose", "Parcel board", "The depot knows where each parcel is."})
	mustEqual(t, "capabilities", p.Capabilities, []string{"DEPOT_KEY", "REGION", "cli:jq"})
	mustEqual(t, "forbidden", p.Effects.Forbid, []action.Ban{{Operation: "delete_parcel"}, {Operation: "guessing a shelf, or an owner"}, {Operation: "send_email"}})
	mustEqual(t, "questions and warnings", len(questions)+len(s.Warnings), 0)

	demanding := mustRead(t, strings.Replace(parcelsProse, "for now", "MUST be", 1))
	all, err := json.Marshal(demanding)
	mustEqual(t, "a value is kept", err != nil || strings.Contains(string(all), "hunter2"), false)
	mustEqual(t, "questions", len(demanding.Questions), 1)
}

func TestEachKindOfOpenProse(t *testing.T) {
	for _, row := range []struct {
		kind, body string
		want       []string
	}{
		{"function", "### Parameters\n- ´id´: a parcel\n### Returns\n- ´shelf´: its place\n## helper\n### Returns\n- ´shelf´: a guess", []string{"`shelf`: its place", "`shelf`: a guess"}},
		{"gateway", "### Receives\n- POST /scans\n### Emits\n- board", []string{"Receives: POST /scans", "Emits: board"}},
		{"pattern", "### Invariants\n- The judge sees no draft.\n- None\n\n´´´\n- An example.\n´´´\n<!-- - A note. -->", []string{"The judge sees no draft."}},
		{"test", "### Expects\n- ´a´: is short\n- ´a´: is kind\n### Expects Not\n- ´a´: shouts", []string{"`a`: is short", "`a`: is kind", "This does not happen: `a`: shouts"}},
	} {
		p, _ := versionOf(t, prose(row.kind, row.body), nil)
		var got []string
		for _, o := range p.Obligations {
			got = append(got, o.Statement)
		}
		mustEqual(t, row.kind, got, row.want)
	}
}

func TestHowOpenProseIsTypedDoesNotMatter(t *testing.T) {
	want, _ := versionOf(t, parcelsProse, nil)
	for name, text := range map[string]string{
		"saved on Windows": "\ufeff" + strings.ReplaceAll(parcelsProse, "\n", "\r\n"),
		"title first":      "# Parcel board\n\n" + strings.Replace(parcelsProse, "# Parcel board\n", "", 1),
		"stars":            strings.ReplaceAll(parcelsProse, "\n- ", "\n* "),
		"numbers":          strings.ReplaceAll(parcelsProse, "\n- ", "\n1. "),
		"higher":           strings.ReplaceAll(parcelsProse, "\n###", "\n##"),
		"lower":            strings.ReplaceAll(parcelsProse, "\n#", "\n##"),
		"capitals":         strings.NewReplacer("### Maintains", "### MAINTAINS", "### Shape", "### shape", "kind: r", "Kind: R", "prohibited", "Prohibited").Replace(parcelsProse),
		"a comment":        parcelsProse + "\n<!--\n### Returns\n- snow\n-->\n",
	} {
		got, questions := versionOf(t, text, nil)
		mustEqual(t, name, got.Document, want.Document)
		mustEqual(t, name+": questions", len(questions), 0)
	}
}

func TestAnEditOfOpenProseLeavesTheRest(t *testing.T) {
	first, _ := versionOf(t, parcelsProse, nil)
	edited := strings.NewReplacer("- No address", "- No address leaves the van.\n- No address", "fifteen minutes", "2 hours", "`cli:jq`: to read scans", "none").Replace(parcelsProse)
	second, _ := versionOf(t, edited, &first.Document)
	mustEqual(t, "untouched", second.Obligations[5], first.Obligations[4])
	mustEqual(t, "max_age", second.Obligations[2].Checks[0].MaxAge.String(), "2h")
	mustEqual(t, "capabilities", second.Capabilities, []string{"DEPOT_KEY", "REGION"})
}

func TestLengthsOfTime(t *testing.T) {
	for text, want := range map[string]string{
		"every 90s": "90s", "twenty-four hours": "1d", "1.5 hours": "90m", "half an hour": "30m", "every day": "1d", "twice daily": "12h",
		"weekly, or after 3 days": "3d", "2 months": "60d", "every weekday": "0s", "a few days": "0s", "999999 years": "0s",
	} {
		mustEqual(t, text, shortestIn(text).String(), want)
	}
}

func TestOpenProseWarnsAndAsks(t *testing.T) {
	const returns = "### Returns\n- ´shelf´: its place\n"
	for body, want := range map[string]string{
		"### Returns\n- ´report´: a good report":                                                    "Line 7: This output is vague",
		"### Returns\n- ´report´: a complete analysis of each late parcel":                          "",
		returns + "### Execution\n´´´prose\nlet a = 1\nloop until it is good:\n´´´":                 "Line 11: This loop is unbounded",
		returns + "### Execution\n´´´prose\nloop until it is good (max: 3):\n´´´":                   "",
		returns + "### Strategies\n- Repeat until good.":                                            "unbounded",
		returns + "### Parameters\n- ´api_key´: for the depot":                                      "a secret",
		returns + "### Parameters\n- ´max_tokens´: a size\n- ´page_token´: a place":                 "",
		"### Maintains\n- ´parcels´: all of them":                                                   "no word on what is material",
		"### Maintains\n- ´vans´: all. Material: status, the day on which it last left":             "not all of it was read as fields: “the day on which it last left”",
		"### Maintains\n- ´vans´: all. Material: ´status´ and the driver":                           "not all of it was read",
		"### Maintains\n- ´vans´: all. Material: ´status´ and ´driver´, which alerts and pages use": "",
		returns + "### History\nIt began small.":                                                    "no section “History”",
		returns + "### Strategies\n- It MUST be quick.":                                             "? Is this a requirement?",
		returns + "### Required audits\n- One a year.":                                              "? What does the section “Required audits” require? “- One a year.”",
		"### Returns\n- ´shelf´: its place [NEEDS CLARIFICATION: in which building?]":               "? in which building?",
		returns + "\n´´´\n### Invariants\n- Hidden.":                                                "? Are there requirements",
	} {
		s := mustRead(t, prose("function", body))
		said := s.Warnings
		for _, q := range s.Questions {
			said = append(said, "? "+q.Text)
		}
		if want == "" && len(said) > 0 || want != "" && (len(said) != 1 || !strings.Contains(said[0], want)) {
			t.Errorf("%q gives %q, want %q", body, said, want)
		}
	}
	s := mustRead(t, strings.Replace(prose("function", returns), "name: n", "author: Ada\nrequired_signoff: legal", 1))
	mustEqual(t, "front matter", fmt.Sprint(len(s.Questions), s.Questions[0].Line), "1 3")
}

func TestWiring(t *testing.T) {
	node := func(name, kind, body string) *Node {
		return mustRead(t, strings.Replace(prose(kind, body), "name: n", "name: "+name, 1)).Node
	}
	var got []string
	for _, link := range Wire([]*Node{
		node("north", "gateway", "### Maintains\n- ´scans´: seen\n#### late\nOverdue."),
		node("south", "gateway", "### Maintains\n- ´scans´: seen"),
		node("weather", "function", "### Returns\n- ´weather´: today's"),
		node("board", "responsibility", "### Requires\n- ´scans´: any\n- ´Scans´: from ´south´\n- ´scans.late´: overdue\n- ´south.late´: overdue\n"+
			"- ´weather´: today's\n- ´feed´: by ´north´\n- ´own´: itself\n### Maintains\n- ´own´: a list"),
	}) {
		got = append(got, fmt.Sprint(link.Name, link.Producers))
	}
	mustEqual(t, "links", got, []string{"scans[0 1]", "Scans[1]", "scans.late[0]", "south.late[]", "weather[]", "feed[0]", "own[]"})
}
