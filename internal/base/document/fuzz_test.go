package document_test

import (
	"errors"
	"testing"

	"assent/internal/base/problem"
	"assent/internal/model/contract"
)

// FuzzContract shows that any input is read or refused, and that what `contract pull` writes and
// what the store keeps are both the contract that was pushed.
func FuzzContract(f *testing.F) {
	for _, seed := range []string{
		"\ufefftitle: 1.10\r\nintent: |\r\n  a\r\n  b\r\nx-n: [010, 1e999, 1.10, ~]\r\n",
		"title: T\nx-c: &c {id: c, method: test, max_age: 1h}\nobligations:\n- {id: a, statement: S, checks: [{<<: *c}]}",
		`{"title":"null","intent":" a\n\tb ","non_goals":["no","1e3","- a","#b","a: b","\ud83d\ude00","a\u0085b","\ufeffa","<<"]}`,
		`{"title":"T","x-a":{"<<":{"b":1},"":null,"1":[1e999,-0,1E+2,0.10,{}],"~":"2027-01-31","=":"\u007f"}}`,
		`{"title":"T","obligations":[{"id":"1","statement":"true","x-b":"010","checks":[{"id":"c","method":"test","min_cases":2}]}]}`,
	} {
		if _, err := contract.Parse([]byte(seed)); err != nil {
			f.Fatalf("%q: %v", seed, err)
		}
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := contract.Parse(data)
		if _, refused := errors.AsType[*problem.Error](err); refused {
			return
		} else if err != nil {
			t.Fatalf("an internal fault: %v", err)
		}
		for _, text := range []string{first.YAML(), string(first.JSON)} {
			if again, err := contract.Parse([]byte(text)); err != nil || again.Digest != first.Digest {
				t.Fatalf("%q reads back as another contract: %v", text, err)
			}
		}
	})
}
