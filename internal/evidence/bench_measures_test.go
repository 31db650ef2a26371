package evidence_test

import (
	"fmt"
	"strings"
)

const mutantJSON = `{"id":"%d","mutatorName":"EqualityOperator","replacement":"a <= b","location":{"start":{"line":%d,"column":4},"end":{"line":9,"column":9}},"status":"%s"}`

var measureShapes = []shape{
	{name: "cobertura/many classes", head: "<coverage><packages><package><classes>", tail: "</classes></package></packages></coverage>", counted: 20, bare: xmlTokens, item: func(i int) string {
		return fmt.Sprintf(`<class filename="src/cart%d.py"><lines>%s</lines></class>`, i, numbered(`<line number="%d" hits="1"/>`))
	}},
	{name: "lcov/many files", most: 200_000, counted: 20, item: func(i int) string {
		return fmt.Sprintf("SF:src/cart%d.js\n%send_of_record\n", i, numbered("DA:%d,1\n"))
	}},
	{name: "lcov/one huge file", head: "SF:a.js\n", tail: "end_of_record\n", counted: 1, item: func(i int) string { return fmt.Sprintf("DA:%d,%d\n", i*500, i%2) }},
	{name: "gocover/many files", head: "mode: set\n", counted: 1, item: func(i int) string {
		return fmt.Sprintf("example.com/shop/cart%d.go:%d.2,%[2]d.30 1 %d\n", i/50, i%50, i%2)
	}},
	{name: "gocover/repeated blocks", head: "mode: set\n", fixed: 5000, item: func(i int) string {
		return fmt.Sprintf("example.com/shop/cart%d.go:%d.2,%[2]d.30 1 %d\n", i/50%100, i%50, i%2)
	}},
	{name: "mutation/many mutants", head: `{"files":{`, between: ",", tail: "}}", counted: 20, bare: jsonTokens, item: func(i int) string {
		mutants := make([]string, 20)
		for j := range mutants {
			mutants[j] = fmt.Sprintf(mutantJSON, j, j, []string{"Killed", "Survived"}[j%2])
		}
		return fmt.Sprintf(`"src/cart%d.js":{"source":"a < b","mutants":[%s]}`, i, strings.Join(mutants, ","))
	}},
	{name: "mutation/huge sources", head: `{"files":{`, between: ",", tail: "}}", counted: 1, bare: jsonTokens, item: func(i int) string {
		return fmt.Sprintf(`"src/cart%d.js":{"source":"%s","mutants":[`+mutantJSON+`]}`, i, strings.Repeat(`total += price;\n`, 20_000), 1, 1, "Survived")
	}},
}

func numbered(format string) string {
	var text strings.Builder
	for i := range 20 {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}
