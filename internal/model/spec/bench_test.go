package spec

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/text"
)

func generatedSpec(format Format, requirements int) string {
	const words = "The locker SHALL keep `parcel.id` until the customer who ordered it has typed the right code"
	each := map[Format]string{
		SpecKit:  "- **FR-%d**: " + words + "\n  - A code has six digits.\n",
		OpenSpec: "### Requirement: Locker %d\n\n" + words + "\n\n#### Scenario: Right code\n\n- **WHEN** it is typed\n- **THEN** the door opens\n\n",
		Kiro:     "### Requirement %d\n\n**User Story:** As a customer, I want my parcel.\n\n#### Acceptance Criteria\n\n1. " + words + "\n2. " + words + "\n\n",
	}[format]
	var out strings.Builder
	out.WriteString("# Lockers\n\n## Requirements\n\n")
	for i := range requirements {
		fmt.Fprintf(&out, each, i+1)
	}
	return out.String()
}

func BenchmarkReadingSpecs(b *testing.B) {
	for _, format := range []Format{SpecKit, OpenSpec, Kiro} {
		b.Run(string(format), func(b *testing.B) {
			// The small file is read ten times, so that as much garbage is collected in each.
			reading := func(n int) func() {
				data := []byte(generatedSpec(format, n))
				return func() {
					for range 1000 / n {
						if s, err := Read(data); err != nil || s.Format != format || len(s.Document.Obligations) != n {
							b.Fatalf("%d requirements were misread: %v", n, err)
						}
					}
				}
			}
			large, markdown := []byte(generatedSpec(format, 1000)), goldmark.DefaultParser()
			works := []func(){reading(100), reading(1000), func() { markdown.Parse(text.NewReader(large)) }}
			took := make([][]float64, len(works))
			for b.Loop() {
				for i, work := range works {
					start := time.Now()
					work()
					took[i] = append(took[i], time.Since(start).Seconds())
				}
			}
			median := func(i int) float64 { return slices.Sorted(slices.Values(took[i]))[len(took[i])/2] }
			growth, overhead := 10*median(1)/median(0), median(1)/median(2)
			b.ReportMetric(growth, "1000/100")
			b.ReportMetric(overhead, "read/parse")
			b.ReportMetric(median(1)*1000, "ms/1000")
			if growth > 15 || overhead > 3 {
				b.Errorf("ten times the requirements took %.1f times as long, and %.1f times the parse", growth, overhead)
			}
		})
	}
}
