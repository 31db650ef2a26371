package replay

import (
	"errors"
	"testing"

	"assent/internal/model/record"
)

// An empty record also has every reference broken, which must not make the check of its rights panic.
func TestReplayHasAnEntryForEveryKind(t *testing.T) {
	t.Parallel()
	for _, row := range record.Kinds() {
		rec, err := record.Decode(row.Kind, 1, []byte("{}"))
		if err != nil {
			t.Fatal(err)
		}
		if errors.Is(New().checksOf(rec).references, errUnlisted) {
			t.Errorf("%s needs a case in checksOf", row.Kind)
		}
	}
}

func TestAKindWithNoEntryIsRefused(t *testing.T) {
	t.Parallel()
	type rumour struct{ record.Header }
	if err := New().checksOf(&rumour{}).references; !errors.Is(err, errUnlisted) {
		t.Errorf("got %v", err)
	}
}
