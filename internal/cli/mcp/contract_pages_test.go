package mcp

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"

	"assent/internal/api"
)

func TestAContractsPagesAreShortAndJoinToTheWhole(t *testing.T) {
	t.Parallel()
	whole := version{Original: &api.Written{Text: "Show the totals."}}
	whole.Version = 2
	for n := range 100 {
		whole.YAML += fmt.Sprintf("  - id: rule%d\n    statement: A customer sees only their own orders, and nobody else's.\n", n)
		whole.Clauses = append(whole.Clauses, clause{ID: fmt.Sprint("rule", n)})
		whole.Questions = append(whole.Questions, question{ID: fmt.Sprint("question", n)})
	}
	joined := version{listed: whole.listed}
	for skip := 0; ; {
		page, err := whole.page(skip)
		text, _ := json.Marshal(page)
		if err != nil || len(text) >= 6000 {
			t.Fatalf("the page from %d has %d bytes: %v", skip, len(text), err)
		}
		for _, add := range page.parts() {
			add(&joined)
		}
		if page.Next == "" {
			break
		}
		if _, err := fmt.Sscanf(page.Next, "2.%d", &skip); err != nil {
			t.Fatalf("the cursor %q does not name version 2: %v", page.Next, err)
		}
	}
	if !reflect.DeepEqual(joined, whole) {
		t.Errorf("the pages join to %+v", joined)
	}
}
