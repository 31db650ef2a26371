package requester

import (
	"slices"
	"testing"

	"assent/internal/model/contract"
)

func TestSectionsAreComparedByTheirHeadings(t *testing.T) {
	edges, entities := contract.Section{Heading: "Edge Cases", Text: "No power."}, contract.Section{Heading: "Entities", Text: "A door."}
	for _, row := range []struct {
		is   []contract.Section
		want []change
	}{
		{[]contract.Section{edges, entities}, nil},
		{[]contract.Section{{Heading: "Edge Cases", Text: "No light."}}, []change{{"Edge Cases", "No power.", "No light."}, {"Entities", "A door.", ""}}},
		{[]contract.Section{edges, entities, {Heading: "Couriers"}}, []change{{otherHeadings, "", "Couriers"}}},
		{[]contract.Section{entities, edges}, []change{{"The order of the sections", "Edge Cases\nEntities", "Entities\nEdge Cases"}}},
	} {
		if got := changedSections([]contract.Section{edges, entities}, row.is); !slices.Equal(got, row.want) {
			t.Errorf("got %q, want %q", got, row.want)
		}
	}
}
