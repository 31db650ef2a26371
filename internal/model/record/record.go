// Package record holds the append-only records, as plain data. Their JSON is what the ledger and
// the database keep, so a field is never renamed or given another meaning, and a new one is optional.
package record

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"time"

	"assent/internal/model/access"
)

// Kind names a type of record.
type Kind string

// Header starts every record.
type Header struct {
	ID      string       `json:"id"`
	Kind    Kind         `json:"kind"`
	Project string       `json:"project"`
	At      time.Time    `json:"at"`
	By      access.Actor `json:"by"`
	// Entry is the record's place in the ledger.
	Entry int64 `json:"-"`
}

// Head returns the header, for the code that handles every kind alike.
func (h *Header) Head() *Header { return h }

// Record is a pointer to one of this package's types.
type Record interface{ Head() *Header }

var types = map[Kind]reflect.Type{
	"project":        reflect.TypeFor[Project](),
	"policy":         reflect.TypeFor[Policy](),
	"grant":          reflect.TypeFor[Grant](),
	"token":          reflect.TypeFor[Token](),
	"signer":         reflect.TypeFor[Signer](),
	"template":       reflect.TypeFor[Template](),
	"availability":   reflect.TypeFor[Availability](),
	"revocation":     reflect.TypeFor[Revocation](),
	"channel":        reflect.TypeFor[Channel](),
	"refusal":        reflect.TypeFor[Refusal](),
	"version":        reflect.TypeFor[Version](),
	"question":       reflect.TypeFor[Question](),
	"answer":         reflect.TypeFor[Answer](),
	"closure":        reflect.TypeFor[Closure](),
	"commitment":     reflect.TypeFor[Commitment](),
	"endorsement":    reflect.TypeFor[Endorsement](),
	"ruling":         reflect.TypeFor[Ruling](),
	"decline":        reflect.TypeFor[Decline](),
	"agreement":      reflect.TypeFor[Agreement](),
	"retirement":     reflect.TypeFor[Retirement](),
	"promise":        reflect.TypeFor[Promise](),
	"candidate":      reflect.TypeFor[Candidate](),
	"submission":     reflect.TypeFor[Submission](),
	"strike":         reflect.TypeFor[Strike](),
	"evidence":       reflect.TypeFor[Evidence](),
	"report":         reflect.TypeFor[Report](),
	"paths":          reflect.TypeFor[Paths](),
	"reading":        reflect.TypeFor[Reading](),
	"classification": reflect.TypeFor[Classification](),
	"impact":         reflect.TypeFor[Impact](),
	"assessment":     reflect.TypeFor[Assessment](),
	"transition":     reflect.TypeFor[Transition](),
	"request":        reflect.TypeFor[Request](),
	"review":         reflect.TypeFor[Review](),
	"retraction":     reflect.TypeFor[Retraction](),
	"override":       reflect.TypeFor[Override](),
	"decision":       reflect.TypeFor[Decision](),
	"ending":         reflect.TypeFor[Ending](),
	"release":        reflect.TypeFor[Release](),
	"deployment":     reflect.TypeFor[Deployment](),
	"withdrawal":     reflect.TypeFor[Withdrawal](),
	"restoration":    reflect.TypeFor[Restoration](),
	"alert":          reflect.TypeFor[Alert](),
	"run":            reflect.TypeFor[Run](),
	"step":           reflect.TypeFor[Step](),
	"confirmation":   reflect.TypeFor[Confirmation](),
	"effect":         reflect.TypeFor[Effect](),
	"lapse":          reflect.TypeFor[Lapse](),
	"dispatch":       reflect.TypeFor[Dispatch](),
	"observation":    reflect.TypeFor[Observation](),
	"comment":        reflect.TypeFor[Comment](),
	"erasure":        reflect.TypeFor[Erasure](),
	"residual":       reflect.TypeFor[Residual](),
	"resolution":     reflect.TypeFor[Resolution](),
}

// Types returns the type of each kind of record.
func Types() map[Kind]reflect.Type { return maps.Clone(types) }

// KindOf returns the name under which a record's type is stored.
func KindOf(record Record) Kind {
	want := reflect.TypeOf(record).Elem()
	for kind, t := range types {
		if t == want {
			return kind
		}
	}
	panic(fmt.Sprintf("%T is no record", record))
}

// Decode reads a stored record.
func Decode(kind Kind, entry int64, body []byte) (Record, error) {
	t, known := types[kind]
	if !known {
		return nil, fmt.Errorf("ledger entry %d is of the unknown kind %q", entry, kind)
	}
	record, _ := reflect.TypeAssert[Record](reflect.New(t))
	if err := json.Unmarshal(body, record); err != nil {
		return nil, fmt.Errorf("ledger entry %d: %w", entry, err)
	}
	record.Head().Entry = entry
	return record, nil
}

// Find returns the record with the given id, or nil.
func Find[R Record](records []R, id string) R {
	for _, record := range records {
		if record.Head().ID == id {
			return record
		}
	}
	var none R
	return none
}
