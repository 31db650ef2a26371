package glob

import (
	"math/rand/v2"
	"testing"
)

func TestSkippingAnExpressionChangesNoName(t *testing.T) {
	parts := []string{"Test", "Fuzz", "x", "_", ".", "/", " ", "-", "é", "7", "0x", "beef", "DEAD", `"`, "'", "[", "]", "[1] ", "(", ")", " with data set "}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		name := ""
		for range random.IntN(7) {
			name += parts[random.IntN(len(parts))]
		}
		want := inlineValue().ReplaceAllString(withoutBrackets(parameterTail().ReplaceAllString(name, "$1")), "_")
		if got := WithoutParameters(name); got != want {
			t.Fatalf("%q gives %q, and by the expressions alone %q", name, got, want)
		}
	}
}
