package e2e

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"assent/internal/api"
	"assent/internal/model/contract"
)

const ordersSpec = `# Feature Specification: Order history

## Requirements

### Functional Requirements

- **FR-1**: The page MUST show each order's total.
- **FR-10**: The page MUST show each order's date.
`

const strayDemand = "\n## Notes\n\nExports MUST be encrypted.\n"

// unsettledSpec leaves one of its requirements open.
var unsettledSpec = strings.Replace(ordersSpec, "date.", "date. [NEEDS CLARIFICATION: in which time zone?]", 1)

// pushSpec uploads a file on top of the contract's latest version.
func (c *caller) pushSpec(key, text string) reply[api.Contract] {
	base := 0
	if latest := c.contract(key); latest.succeeded() {
		base = latest.ok().Version
	}
	query := url.Values{"key": {key}, "base": {strconv.Itoa(base)}, "name": {"spec.md"}}
	return send[api.Contract](c, http.MethodPost, "/specs?"+query.Encode(), "text/markdown", []byte(text))
}

func (c *caller) matchSpec(text string) api.FoundVersion {
	return post[api.FoundVersion](c, "/contracts/"+orders+"/match", api.FindVersion{Document: api.TextDocument(text)}).ok()
}

// testSpecs has the policy give a spec's obligations a test check.
func (p *project) testSpecs(by string) { p.setPolicy(policyWith() + "\nspec_tests: " + by + "\n") }

func stillOpen(v api.Contract) (open []api.Question) {
	for _, q := range v.Questions {
		if q.Status == contract.Open {
			open = append(open, q)
		}
	}
	return open
}

// clauseSaying returns the one clause whose statement has the words.
func clauseSaying(p *project, v api.Contract, words string) api.Clause {
	p.t.Helper()
	var found []api.Clause
	for _, clause := range v.Clauses {
		if clause.Obligation != nil && strings.Contains(clause.Obligation.Statement, words) {
			found = append(found, clause)
		}
	}
	return theOnly(p.t, found)
}
