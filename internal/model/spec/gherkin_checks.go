package spec

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	messages "github.com/cucumber/messages/go/v34"

	"assent/internal/base/validate"
	"assent/internal/model/contract"
)

// scenarioCheck matches the names that runners give a scenario's test case. Each pattern holds the whole name, so
// that "Renewing twice" never counts for "Renewing". Every row of an outline's examples must pass.
func scenarioCheck(id, feature, rule, pytest string, s *messages.Scenario) contract.Check {
	name := oneLine(s.Name)
	cucumber := []string{name, feature + " - " + name} // the second is the JUnit Platform's long name
	if rule != "" {
		cucumber = []string{name, rule + " - " + name, feature + " - " + rule + " - " + name}
	}
	reqnroll := pascalName(name)
	match := slices.Concat(cucumber, []string{goSubtest(name), pytest, reqnroll})
	rows := exampleNames(name, s.Examples)
	if len(rows) > 0 {
		for _, each := range cucumber {
			match = append(match, each+" - *#*")
		}
		match = append(match, pytest+"[*", reqnroll+"(*", name+"(*", name+" (outline example*")
		for _, each := range validate.Set(rows) {
			match = append(match, each, each+" #*", goSubtest(each), goSubtest(each)+"#*", each+" -- @*") // godog, and behave
		}
	}
	match = slices.DeleteFunc(match, func(pattern string) bool { return validate.Line("", pattern) != nil })
	match = validate.Set(match)
	return contract.Check{ID: id, Method: contract.Test, Match: match[:min(len(match), validate.MaxList)], MinCases: new(max(len(rows), 1))}
}

// ChecksScenario reports whether a check was made for a scenario, which it knows by its patterns for godog and pytest-bdd.
func ChecksScenario(check contract.Check) bool {
	has := func(prefix string) bool {
		return slices.ContainsFunc(check.Match, func(pattern string) bool { return strings.HasPrefix(pattern, prefix) })
	}
	return has(goSubtest("")) && has("test_")
}

// exampleNames returns an outline's name for each row of its examples, with the row's values in place. A value
// with a star is left out, since it would match other scenarios.
func exampleNames(name string, all []*messages.Examples) (names []string) {
	for _, examples := range all {
		for _, row := range examples.TableBody {
			filled := name
			for i, cell := range row.Cells {
				if !strings.Contains(cell.Value, "*") && len(filled) <= validate.MaxLine {
					filled = strings.ReplaceAll(filled, "<"+examples.TableHeader.Cells[i].Value+">", cell.Value)
				}
			}
			names = append(names, filled)
		}
	}
	return names
}

func goSubtest(name string) string { return "Test*/" + strings.ReplaceAll(name, " ", "_") }

// pytestName numbers a name that is taken, as pytest-bdd does: "2 days pass" and "9 days pass" give the same one.
func (r *featureReader) pytestName(scenario string) string {
	stem := "test_" + pythonName(scenario)
	name := stem
	for n := 1; r.pytestNames[name]; n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	r.pytestNames[name] = true
	return name
}

func pythonName(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, strings.ReplaceAll(name, " ", "_"))
	if unnumbered := strings.TrimLeft(name, "0123456789"); unnumbered != name {
		return strings.TrimLeft(unnumbered, "_")
	}
	return name
}

func pascalName(name string) string {
	var out strings.Builder
	name = strings.NewReplacer("'", "", `"`, "", "-", "_", ".", "_").Replace(name)
	starts := true
	for _, r := range name {
		if starts {
			r = unicode.ToUpper(r)
		}
		if r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			out.WriteRune(r)
		}
		starts = !unicode.IsLetter(r)
	}
	return out.String()
}

// keptScenario brings a scenario's check up to date. A pattern that was added by hand, for another runner, stays.
func keptScenario(stated, before contract.Check) contract.Check {
	before.Match, before.MinCases = validate.Set(slices.Concat(before.Match, stated.Match)), stated.MinCases
	return before
}
